//! What the HTTP API decides: who is let in, where a request goes, and what a failure looks like.

use serde_json::{Map, Value, json};

use super::node::{Node, Shape};
use super::retrieval::Arguments;
use crate::capture::ExecuteOptions;
use crate::error::{Error, Result, codes};
use crate::option_set;
use crate::options::{OptionSet, Spelling, nearest};

/// The largest body that a request to the API may have.
pub const MAX_BODY_BYTES: usize = 1 << 20;

const TOKEN_VARIABLE: &str = "OUTCAP_TOKEN";
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// The options of `executeCommand` that a remote caller may set.
const CALLER_OPTIONS: [&str; 7] =
    ["outputFormat", "suppressConsole", "verbosity", "quiet", "verbose", "debug", "json"];

option_set! {
    /// Who may use a server over HTTP.
    pub struct ApiOptions {
        /// The bearer token that requests must carry [default: OUTCAP_TOKEN, else a new one]
        token: Option<String> = None,
        /// Let requests in without a token
        no_auth: bool = false,
        /// Names besides loopback's that the Host and Origin headers may have
        allowed_hosts: Vec<String> = Vec::new(),
    }
}

option_set! {
    /// The options of a handler that a host mounts.
    pub struct HandlerOptions {
        /// How long a command of a program may keep the next one waiting [default: 10000]
        turn_ms: u64 = 10_000,
    }
    including {
        /// Who may use it.
        api: ApiOptions,
    }
}

/// The first line and the headers of a request.
#[derive(Clone, Copy, Debug, Default)]
pub struct Head<'a> {
    /// Such as `GET`.
    pub method: &'a str,
    /// The path, with any query.
    pub path: &'a str,
    /// The `Host` header.
    pub host: Option<&'a str>,
    /// The `Origin` header.
    pub origin: Option<&'a str>,
    /// The `Authorization` header.
    pub authorization: Option<&'a str>,
    /// The `Content-Type` header.
    pub content_type: Option<&'a str>,
}

/// What a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Endpoint {
    /// `GET /api/tools`
    List,
    /// `POST /api/tools/execute`
    Execute,
}

/// The body of a request to execute, checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The tool's name.
    pub tool: String,
    /// Its arguments, as a JSON object.
    pub args: String,
    /// The options of `executeCommand`, as a JSON object.
    pub options: String,
}

/// The gate of one server.
pub struct Api {
    token: Option<String>,
    is_token_new: bool,
    hosts: Vec<String>,
}

impl Api {
    /// Makes a token, unless the options give one or ask for none.
    pub fn new(options: &ApiOptions) -> Result<Self> {
        let from_env = || std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.is_empty());
        let given = options.token.clone().or_else(from_env);
        if given
            .as_ref()
            .is_some_and(|it| it.is_empty() || !it.bytes().all(|b| b.is_ascii_graphic()))
        {
            return Err(codes::invalid_option("token", "printable ASCII, with no spaces"));
        }
        let is_token_new = given.is_none() && !options.no_auth;
        let token =
            if is_token_new { Some(new_token()?) } else { given.filter(|_| !options.no_auth) };
        let hosts =
            LOOPBACK.into_iter().chain(options.allowed_hosts.iter().map(|it| host_name(it)));
        Ok(Self { token, is_token_new, hosts: hosts.map(str::to_owned).collect() })
    }

    /// The token that requests must carry, if any.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    /// What a server tells its user once it listens. A token that the user gave is not repeated.
    pub fn announcement(&self, address: &str, port: u16) -> String {
        let host = if address.contains(':') { format!("[{address}]") } else { address.to_owned() };
        let token = self.token().filter(|_| self.is_token_new);
        let token = token.map(|token| format!("Bearer token: {token}\n")).unwrap_or_default();
        format!("outcap-mcp listens at http://{host}:{port}/mcp\n{token}")
    }

    /// Checks `Host` and `Origin`, which keep web pages out, and then the token.
    pub fn admit(&self, head: &Head) -> Result<()> {
        let is_ours =
            |name: &str| self.hosts.iter().any(|host| host.eq_ignore_ascii_case(host_name(name)));
        let host = head.host.unwrap_or_default();
        if !is_ours(host) {
            return Err(codes::forbidden("Host", host));
        }
        if let Some(origin) = head.origin
            && !origin
                .split_once("://")
                .is_some_and(|(scheme, host)| matches!(scheme, "http" | "https") && is_ours(host))
        {
            return Err(codes::forbidden("Origin", origin));
        }
        let sent = head.authorization.and_then(|value| value.split_once(' '));
        let sent = sent.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        match (self.token(), sent) {
            (None, _) => Ok(()),
            (Some(token), Some((_, sent))) if is_equal(token, sent.trim()) => Ok(()),
            _ => Err(codes::unauthorized()),
        }
    }
}

impl Head<'_> {
    /// The endpoint that the request is for. Another path is `NOT_FOUND`.
    pub fn endpoint(&self) -> Result<Endpoint> {
        let path = self.path.split('?').next().unwrap_or_default();
        let (endpoint, method) = match path.trim_end_matches('/') {
            "/api/tools" => (Endpoint::List, "GET"),
            "/api/tools/execute" => (Endpoint::Execute, "POST"),
            _ => return Err(codes::no_route(path)),
        };
        let media = self.content_type.and_then(|value| value.split(';').next()).unwrap_or_default();
        if self.method != method {
            Err(codes::method_not_allowed(self.method, method))
        } else if endpoint == Endpoint::Execute
            && !media.trim().eq_ignore_ascii_case("application/json")
        {
            Err(codes::body_not_json())
        } else {
            Ok(endpoint)
        }
    }
}

impl Request {
    /// Reads a body that calls one of `tools`, a JSON array of MCP tool definitions.
    pub fn read(body: &[u8], tools: &str) -> Result<Self> {
        if body.len() > MAX_BODY_BYTES {
            return Err(codes::body_too_large(MAX_BODY_BYTES));
        }
        let body = String::from_utf8_lossy(body);
        let body = body.trim_start_matches('\u{feff}');
        let node = Node::parse(body, Shape::FLAT)?;
        Arguments::read(body, ["tool", "args", "options"].into_iter())?;
        let tool =
            node.string_at("tool").ok_or_else(|| codes::invalid_argument("tool", "a string"))?;
        let tools: Vec<Value> =
            serde_json::from_str(tools).map_err(|it| codes::internal_error(it.to_string()))?;
        let Some(definition) = tools.iter().find(|definition| definition["name"] == *tool) else {
            let names = tools.iter().filter_map(|definition| definition["name"].as_str());
            return Err(codes::unknown_command_tool(&*tool, nearest(&tool, names)));
        };
        let object = |key| match node.get(key) {
            Some(value) if !value.is_object() => Err(codes::invalid_argument(key, "an object")),
            value => Ok(value.map_or("{}", |value| value.text)),
        };
        check(&definition["inputSchema"], object("args")?)?;
        let options: Map<_, _> = Arguments::read(object("options")?, CALLER_OPTIONS.into_iter())?.0;
        ExecuteOptions::from_map(&options, Spelling::Camel)?;
        let options = Value::from(options).to_string();
        Ok(Self { tool: tool.into(), args: object("args")?.into(), options })
    }
}

/// Checks the outer layer of `args`: the names, and each one's `type` and `enum`.
fn check(schema: &Value, args: &str) -> Result<()> {
    let none = Map::new();
    let properties = schema["properties"].as_object().unwrap_or(&none);
    if schema["additionalProperties"] == false {
        Arguments::read(args, properties.keys().map(|name| &**name))?;
    }
    let args = Node::parse(args, Shape::FLAT)?;
    let mut required =
        schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| !args.children.iter().any(|it| it.has_key(name))) {
        return Err(codes::invalid_argument(name, "given"));
    }
    for (name, property) in properties {
        let Some(value) = args.get(name).and_then(|it| serde_json::from_str::<Value>(it.text).ok())
        else {
            continue;
        };
        let kind = property["type"].as_str().unwrap_or_default();
        let is_of_kind = match kind {
            "string" => value.is_string(),
            "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            "number" => value.is_number(),
            "boolean" => value.is_boolean(),
            "array" => value.is_array(),
            "object" => value.is_object(),
            _ => true,
        };
        if !is_of_kind {
            return Err(codes::invalid_argument(&**name, format!("of type {kind}")));
        }
        if property["enum"].as_array().is_some_and(|choices| !choices.contains(&value)) {
            return Err(codes::invalid_argument(&**name, format!("one of {}", property["enum"])));
        }
    }
    Ok(())
}

/// The failure that a `tools/call` result reports, if any.
pub fn failure_in(result: &str) -> Result<()> {
    let result: Value = serde_json::from_str(&crate::json::compact(result)?).unwrap_or_default();
    if result["isError"] != true {
        return Ok(());
    }
    let first = result["content"][0]["text"].as_str().and_then(|text| text.trim().lines().next());
    let mut error =
        command_failure(first.unwrap_or("The tool failed").trim_start_matches("Error: "), false);
    if let Some(code) = result["_meta"][super::compose::CODE_KEY].as_str() {
        error.code = code.into();
    }
    Err(error)
}

/// The response to a request that was not carried out, as JSON: `status`, `headers` and `body`.
pub fn refusal(error: &Error) -> String {
    let mut headers = json!({ "content-type": "application/json" });
    let status = match &*error.code {
        "UNAUTHORIZED" => {
            headers["www-authenticate"] = "Bearer".into();
            401
        }
        "FORBIDDEN" => 403,
        "NOT_FOUND" | "UNKNOWN_TOOL" => 404,
        "METHOD_NOT_ALLOWED" => {
            headers["allow"] = error.context.get("allowed").cloned().unwrap_or("POST".into());
            405
        }
        "BODY_TOO_LARGE" => 413,
        "UNSUPPORTED_MEDIA_TYPE" => 415,
        "SERVER_EXITED" => 502,
        "UNKNOWN_OPTION" | "NESTING_TOO_DEEP" => 400,
        code if code.starts_with("INVALID_") => 400,
        _ => 500,
    };
    let mut error = json!(error);
    error["type"] = "StructuredError".into();
    let body = json!({ "success": false, "error": error }).to_string();
    json!({ "status": status, "headers": headers, "body": body }).to_string()
}

/// The status for a command that failed with `code`. One that ran was served, however it ended.
pub fn status(code: &str) -> u16 {
    match code {
        "INVALID_ARGUMENT" | "UNKNOWN_OPTION" => 400,
        "SERVER_EXITED" => 502,
        _ => 200,
    }
}

/// 192 random bits, in hexadecimal.
pub fn new_token() -> Result<String> {
    let mut random = [0_u8; 24];
    getrandom::fill(&mut random).map_err(|error| codes::internal_error(error.to_string()))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// `host` without its port.
fn host_name(host: &str) -> &str {
    let split = host.rsplit_once(':');
    split.filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit())).map_or(host, |it| it.0)
}

/// Takes the same time wherever the two differ.
fn is_equal(secret: &str, sent: &str) -> bool {
    let differing =
        secret.bytes().zip(sent.bytes()).fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
    secret.len() == sent.len() && differing == 0
}

/// The error for a command of a program that ended with `code`.
pub fn exit_failure(code: i32) -> Error {
    command_failure(&format!("Exit code {code}"), false)
}

/// The error for a command that failed, or whose arguments were refused.
pub fn command_failure(reason: &str, is_misuse: bool) -> Error {
    let mut error = codes::tool_failed(reason.trim().trim_start_matches("error: "));
    error.context.clear();
    if is_misuse {
        (error.code, error.guidance) = ("INVALID_ARGUMENT".into(), String::new());
    }
    error
}
