//! The proxy's frames, and the commands of a configuration.

use outcap::tools::proxy::{Exchanges, Moves, Proxy};
use outcap::tools::{Commands, Config, Tools};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tools::{numbered, options, parse, said, text};

fn proxy() -> (Proxy, TempDir) {
    let dir = TempDir::new().unwrap();
    (Proxy::new(Tools::new(options(&dir, json!({}))).unwrap().into(), "other").unwrap(), dir)
}

fn line(mut message: Value) -> Vec<u8> {
    message["jsonrpc"] = "2.0".into();
    format!("{message}\n").into()
}

fn call(id: u32, name: &str) -> Vec<u8> {
    line(json!({ "id": id, "method": "tools/call", "params": { "name": name } }))
}

fn for_client(moves: Moves) -> Vec<u8> {
    [moves.to_client]
        .into_iter()
        .chain(moves.work.into_iter().map(|work| work.run()))
        .flatten()
        .collect()
}

#[test]
fn small_messages_pass_byte_for_byte_wherever_they_are_cut() {
    let request = "{ \"jsonrpc\":\"2.0\", \"id\":9007199254740997,\"method\":\"tools/call\",\"params\":{\"name\":\"\\u00e9\"}}\r\n";
    let deep = format!("{}{}", "[".repeat(400), "]".repeat(400));
    let answers = [
        "{\"jsonrpc\":\"2.0\",\"id\":9007199254740997,\"method\":\"roots/list\"}\n",
        "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/message\"}\n",
        &format!("{{\"jsonrpc\":\"2.0\",\"method\":\"x\",\"params\":{deep}}}\n"),
        "{\"result\": {\"structuredContent\":{\"n\":1e400,\"s\":\"\\ud83c語\"}}, \"id\":9007199254740997,\"jsonrpc\":\"2.0\"}\r\n",
    ]
    .concat();
    for size in [1, 2, 7, 64, 10_000] {
        let (mut proxy, _dir) = proxy();
        let sent: Vec<u8> = request
            .as_bytes()
            .chunks(size)
            .flat_map(|it| proxy.client_wrote(it).to_server)
            .collect();
        let got: Vec<u8> = answers
            .as_bytes()
            .chunks(size)
            .flat_map(|it| for_client(proxy.server_wrote(it)))
            .collect();
        assert_eq!((&*sent, &*got), (request.as_bytes(), answers.as_bytes()));
    }
}

#[test]
fn stray_prints_go_to_the_log() {
    let (mut proxy, _dir) = proxy();
    let message = line(json!({ "id": 1, "result": {} }));
    let moves = proxy.server_wrote(&[b"hello\n{\"level\":30}\n\n42\nhi{raw", &*message].concat());
    assert_eq!(moves.to_client, message);
    let log = String::from_utf8(moves.log).unwrap();
    assert_eq!(
        log.lines().map(|it| it.rsplit("stdout: ").next().unwrap()).collect::<Vec<_>>(),
        ["hello", "{\"level\":30}", "42", "hi{raw"]
    );
}

#[test]
fn a_large_result_waits_for_the_names_that_its_digest_must_avoid() {
    let (mut proxy, _dir) = proxy();
    proxy.client_wrote(&call(1, "big"));
    let moves = proxy
        .server_wrote(&line(json!({ "id": 1, "result": { "content": [text(&numbered(9000))] } })));
    let asked = parse(&moves.to_server);
    assert!(asked["method"] == "tools/list" && for_client(moves).is_empty());
    let page = |result| line(json!({ "id": asked["id"], "result": result }));
    let moves = proxy.server_wrote(&page(json!({ "tools": [], "nextCursor": "2" })));
    assert_eq!(parse(moves.to_server)["params"]["cursor"], "2");
    let answer = parse(for_client(
        proxy.server_wrote(&page(json!({ "tools": [{ "name": "read_output" }] }))),
    ));
    assert!(said(&answer["result"]).contains("outcap_read_output(id="));
    assert_eq!(proxy.client_wrote(&call(2, "read_output")).to_server, call(2, "read_output"));
}

#[test]
fn a_cancelled_call_gets_no_large_answer_and_none_of_ours() {
    let (mut proxy, _dir) = proxy();
    proxy.wake();
    let cancel =
        |id| line(json!({ "method": "notifications/cancelled", "params": { "requestId": id } }));
    assert_eq!(
        proxy.client_wrote(&[call(1, "big"), cancel(1)].concat()).to_server,
        [call(1, "big"), cancel(1)].concat()
    );
    assert!(
        for_client(proxy.server_wrote(&line(
            json!({ "id": 1, "result": { "content": [text(&numbered(9000))] } })
        )))
        .is_empty()
    );
    let moves = proxy.client_wrote(&[call(2, "read_output"), cancel(2)].concat());
    assert!(moves.to_server.is_empty() && moves.work.len() == 1 && for_client(moves).is_empty());
}

#[test]
fn a_batch_is_answered_once_by_what_was_not_cancelled() {
    let (mut proxy, _dir) = proxy();
    proxy.wake();
    let batch = |lines: &[Vec<u8>]| format!("{}\n", Value::from_iter(lines.iter().map(parse)));
    let calls = [call(1, "small"), call(2, "big"), call(3, "slow"), call(4, "get_section_logs")];
    let moves = proxy.client_wrote(batch(&calls).as_bytes());
    assert_eq!(moves.to_server, calls[..3].concat());
    assert!(for_client(moves).is_empty());
    let answer =
        |id, lines| line(json!({ "id": id, "result": { "content": [text(&numbered(lines))] } }));
    let notice = line(json!({ "method": "notifications/message" }));
    let answers = batch(&[answer(1, 1), notice.clone(), answer(2, 9000)]);
    assert_eq!(for_client(proxy.server_wrote(answers.as_bytes())), notice);
    let cancel = line(json!({ "method": "notifications/cancelled", "params": { "requestId": 3 } }));
    let all = parse(proxy.client_wrote(&cancel).to_client);
    assert_eq!(Vec::from_iter(all.as_array().unwrap().iter().map(|it| &it["id"])), [4, 1, 2]);
    assert!(said(&all[2]["result"]).contains("read_output(id="));
}

#[test]
fn the_result_of_a_task_is_bounded() {
    let (mut proxy, _dir) = proxy();
    proxy.wake();
    proxy.client_wrote(&call(1, "slow"));
    proxy.server_wrote(&line(json!({ "id": 1, "result": { "task": { "taskId": "t" } } })));
    let large = json!({ "content": [text(&numbered(9000))] });
    for (method, result) in [
        ("tasks/result", large.clone()),
        ("tasks/get", json!({ "status": "completed", "result": large })),
    ] {
        proxy
            .client_wrote(&line(json!({ "id": 2, "method": method, "params": { "taskId": "t" } })));
        let answer = String::from_utf8(for_client(
            proxy.server_wrote(&line(json!({ "id": 2, "result": result }))),
        ))
        .unwrap();
        assert!(answer.len() < 4200 && answer.contains("read_output"), "{answer}");
    }
}

#[test]
fn a_crash_answers_every_open_request() {
    let (mut proxy, _dir) = proxy();
    proxy.client_wrote(&call(7, "boom"));
    proxy.server_logged(b"panic: out of luck");
    let answer = parse(proxy.server_ended(Some(3), None, "").to_client);
    let message = answer["error"]["message"].as_str().unwrap();
    assert!(
        answer["id"] == 7
            && message.contains("'other' exited with code 3")
            && message.ends_with("out of luck")
    );
}

#[test]
fn clients_of_a_shared_server_may_choose_the_same_ids() {
    let mut exchanges = Exchanges::new(true);
    let request = "{\"jsonrpc\":\"2.0\",\n\"id\":\"a\",\"method\":\"m\",\"params\":{\"_meta\":{\"progressToken\":9007199254740997}}}";
    let posted = [(); 2].map(|()| exchanges.post(request.as_bytes()).unwrap());
    let [first, second] = posted.each_ref().map(|it| parse(&it.line)["id"].clone());
    assert!(first != second && posted[0].line.lines().count() == 1);
    let lines = [
        line(json!({ "method": "notifications/message" })),
        line(json!({ "method": "notifications/progress", "params": { "progressToken": second } })),
        line(json!({ "id": first, "result": {} })),
    ];
    let [progress, answer] = exchanges.deliver(&lines.concat()).try_into().unwrap();
    assert!(progress.exchange == posted[1].opens && progress.message.contains("9007199254740997"));
    assert!(
        answer.exchange == posted[0].opens && answer.is_last && parse(answer.message)["id"] == "a"
    );
    assert_eq!(posted.map(|it| exchanges.abandon(it.opens.unwrap()).is_some()), [false, true]);
}

fn commands(config: &str) -> outcap::Result<(Commands, TempDir)> {
    let dir = TempDir::new().unwrap();
    let path = dir.path().join("tools.json");
    std::fs::write(&path, config).unwrap();
    Ok((Commands::declared(Config::read(&path)?, false, options(&dir, json!({})))?, dir))
}

fn declare(parameters: Value, argv: Value) -> String {
    format!(
        "{:#}",
        json!({ "tools": [{ "name": "t", "description": "", "parameters": parameters, "argv": argv }] })
    )
}

#[test]
fn a_value_is_only_ever_a_value() {
    let parameters = json!({
        "text": {}, "stem": {}, "free": { "allow_dash": true }, "files": { "type": "array" },
        "count": { "type": "integer" }, "loud": { "type": "boolean", "flag": "-v" },
    });
    let argv = json!([
        "printf",
        "<%s>",
        "{text}",
        "{stem}-x",
        "{free}",
        ["-n", "{count}"],
        "{loud}",
        "--in={files}",
        "{a: 1}"
    ]);
    let saved_on_windows =
        format!("\u{feff}{}\r\n", declare(parameters, argv).replace('\n', "\r\n"));
    let (commands, _dir) = commands(&saved_on_windows).unwrap();
    let run = |arguments: Value| {
        commands.prepare("t", &arguments.to_string()).map(|call| said(&parse(call.run())))
    };
    for (arguments, words) in [
        (json!({ "loud": false }), "<{a: 1}>"),
        (json!({ "text": "a b; $(id) {stem}" }), "<a b; $(id) {stem}><{a: 1}>"),
        (
            json!({ "free": "-1", "count": "9007199254740997", "loud": true }),
            "<-1><-n><9007199254740997><-v><{a: 1}>",
        ),
        (json!({ "files": ["-a", "b"] }), "<--in=-a><--in=b><{a: 1}>"),
    ] {
        assert!(run(arguments.clone()).unwrap().contains(&format!("\n{words}")), "{arguments}");
    }
    for arguments in [
        json!({ "text": "--help" }),
        json!({ "stem": "" }),
        json!({ "count": -1 }),
        json!({ "count": 9_007_199_254_740_997_u64 }),
        json!({ "text": ["a", "b"] }),
        json!({ "text": "a\0b" }),
    ] {
        assert_eq!(run(arguments).unwrap_err().code, "INVALID_ARGUMENT");
    }
}

#[test]
fn a_wrong_configuration_says_what_is_wrong() {
    for (config, words) in [
        ("{\"tool\": []}".to_owned(), "unknown field `tool`"),
        ("{\"options\": {\"exmpt\": []}}".to_owned(), "'exempt'"),
        (declare(json!({ "x": {} }), json!(["{x}"])), "must start with a program"),
        (declare(json!({ "path": {} }), json!(["ls", "{pth}"])), "argv has no {path}"),
        (declare(json!({ "x": { "type": "text" } }), json!(["ls", "{x}"])), "in parameter 'x'"),
        (
            declare(json!({ "x": { "type": "integer", "default": "a" } }), json!(["ls", "{x}"])),
            "default of 'x'",
        ),
    ] {
        let error = commands(&config).err().unwrap();
        assert!(error.code == "INVALID_CONFIG" && error.message.contains(words), "{error}");
    }
}

#[test]
fn results_of_any_depth_are_masked_and_bounded() {
    let dir = TempDir::new().unwrap();
    let tools = Tools::new(options(&dir, json!({ "secrets": ["hunter2"] }))).unwrap();
    let mut proxy = Proxy::new(tools.into(), "other").unwrap();
    proxy.client_wrote(&line(json!({ "id": 0, "method": "tools/list" })));
    let schema = format!("{}{{}}{}", r#"{"not":"#.repeat(1000), "}".repeat(1000));
    let tools = format!(r#"{{"tools":[{{"name":"deep","outputSchema":{schema}}}]}}"#);
    let list = format!("{{\"jsonrpc\":\"2.0\",\"id\":0,\"result\":{tools}}}\n");
    let listed = String::from_utf8(for_client(proxy.server_wrote(list.as_bytes()))).unwrap();
    assert!(listed.contains(&format!("\"anyOf\":[{schema},")) && listed.contains("read_output"));
    let mut answer = |id: u32, depth| {
        let tree = format!("{}\"hunter2\"{}", "{\"a\":[".repeat(depth), "]}".repeat(depth));
        let request =
            format!(r#""method":"tools/call","params":{{"name":"t","arguments":{tree}}}"#);
        let result = format!(r#"{{"structuredContent":{tree},"content":[{}]}}"#, text("hunter2"));
        proxy.client_wrote(format!("{{\"jsonrpc\":\"2.0\",{request},\"id\":{id}}}\n").as_bytes());
        let line = format!("{{\"jsonrpc\":\"2.0\",\"result\":{result},\"id\":{id}}}\n");
        let got = String::from_utf8(for_client(proxy.server_wrote(line.as_bytes()))).unwrap();
        assert!(!got.contains("hunter2"), "at depth {depth}");
        (line, got)
    };
    let (line, got) = answer(1, 200);
    assert_eq!(got, line.replace("hunter2", "***"));
    let (_, got) = answer(2, 100_000);
    assert!(got.len() <= 4096 && said(&parse(&got)["result"]).contains("_output(id="), "{got}");
    assert!(proxy.server_ended(Some(0), None, "").to_client.is_empty(), "no request is open");
}

#[test]
fn secrets_are_masked_in_errors_notifications_and_the_log() {
    let dir = TempDir::new().unwrap();
    let tools = Tools::new(options(&dir, json!({ "secrets": ["hunter2"] }))).unwrap();
    let mut proxy = Proxy::new(tools.into(), "other").unwrap();
    proxy.client_wrote(&call(1, "t"));
    let lines = [
        line(json!({ "method": "notifications/message", "params": { "data": ["hunter2"] } })),
        line(json!({ "method": "notifications/progress", "params": { "message": "hunter2" } })),
        line(json!({ "id": 1, "error": { "code": -32603, "message": "not hunter2" } })),
        b"stray hunter2\n".to_vec(),
    ];
    let all = [
        proxy.server_wrote(&lines.concat()),
        proxy.server_logged(b"key hun"),
        proxy.server_logged(b"ter2, last hunt"),
        proxy.server_ended(Some(0), None, ""),
    ];
    let seen = String::from_utf8(all.map(|it| [it.to_client, it.log].concat()).concat()).unwrap();
    assert!(seen.matches("***").count() == 5 && seen.ends_with("key ***, last hunt"), "{seen}");
}
