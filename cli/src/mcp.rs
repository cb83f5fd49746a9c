//! The command line of `outcap-mcp`, whose server runs in Node.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Command};
use outcap::Result;
use outcap::error::codes;
use outcap::options::{OptionSet, Spelling};
use outcap::tools::{Config, ServerOptions};

use crate::printer::Printer;
use crate::{FAILED, MISUSED, flags, is_help};

/// The flags that belong to a server. Its configuration may set any option.
const FLAGS: [&str; 20] = [
    "config",
    "allow_run",
    "http",
    "host",
    "port",
    "token",
    "no_auth",
    "allowed_hosts",
    "grace_ms",
    "session_idle_ms",
    "max_sessions",
    "exempt",
    "thresholds",
    "record_tools",
    "inline_threshold_bytes",
    "max_output_bytes",
    "tool_prefix",
    "secrets",
    "dir",
    "max_age_days",
];

/// What to serve, and how.
pub struct Settings {
    /// The configuration's options, with the flags over them.
    pub options: ServerOptions,
    /// The declared commands.
    pub config: Config,
    /// The server to stand in front of, or nothing.
    pub upstream: Vec<String>,
}

/// Reads a command line, whose first word is the program's name. If it asks for help or is wrong,
/// this says so and gives the exit code.
pub fn settings(args: impl IntoIterator<Item = OsString>) -> Result<Settings, u8> {
    let matches = definition().try_get_matches_from(args).map_err(|error| {
        error.print().map_or(FAILED, |()| if is_help(&error) { 0 } else { MISUSED })
    })?;
    read(&matches).map_err(|error| {
        Printer::default().error(&error);
        MISUSED
    })
}

fn read(matches: &ArgMatches) -> Result<Settings> {
    let from_flags: ServerOptions = flags::read(matches)?;
    let config = from_flags.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
    let declared =
        config.options.iter().map(|(name, value)| (Spelling::Kebab.spell(name), value.clone()));
    let all = declared.chain(flags::given::<ServerOptions>(matches)).collect();
    let options = ServerOptions::from_map(&all, Spelling::Kebab)?;
    let upstream: Vec<String> = matches.get_many("server").into_iter().flatten().cloned().collect();
    if !upstream.is_empty() && (config.has_commands() || options.allow_run) {
        let expected = "left out when commands are served; start a second outcap-mcp for it";
        return Err(codes::invalid_argument("SERVER", expected));
    }
    if options.port > u16::MAX.into() {
        return Err(codes::invalid_option("port", "at most 65535"));
    }
    Ok(Settings { options, config, upstream })
}

fn definition() -> Command {
    let server = Arg::new("server").value_name("SERVER").num_args(1..).last(true);
    Command::new("outcap-mcp")
        .bin_name("outcap-mcp")
        .version(outcap::VERSION)
        .about("Serve commands as MCP tools, or bound the results of another MCP server")
        .args(flags::of::<ServerOptions>().filter(|flag| FLAGS.contains(&flag.get_id().as_str())))
        .arg(server.help("Another stdio server to stand in front of, and its arguments"))
        .after_help(
            "Examples:\n  outcap-mcp --config tools.json\n  \
             outcap-mcp -- npx -y @modelcontextprotocol/server-filesystem .",
        )
}
