mod exact;
mod swagger;
mod tolerant;

use exact::operations::list_issues::{OkHeaders, Response};
use exact::operations::{Charge, CreateIssue, ListIssues, PutBytes, PutText, Request, Upload, create_issue};
use exact::{ChargeRequest, Issue, UploadRequest};
use exactify_runtime::serde_json::json;
use exactify_runtime::{Binary, Operation, Place, Rule, http};

const PIECES: [&str; 20] = ["a", "1", "/", "?", "&", "%", "%2F", "..", "#", "+", " ", ",", ";", "=", "[", "]", "\r\n", "--", "é", "\""];

fn main() {
    a_request_is_written();
    a_bad_request_has_every_fault();
    a_server_finds_the_operation();
    secrets_do_not_show();
    bodies();
    hostile_strings_come_back();
    responses();
    streams();
    tolerance();
    from_swagger();
}

fn request(method: &str, target: &str, media_type: &str, body: &str) -> http::Request<String> {
    http::Request::builder().method(method).uri(target).header("content-type", media_type).body(body.to_owned()).unwrap()
}

fn response(status: u16, media_type: &str, body: &str) -> http::Response<String> {
    let response = http::Response::builder().status(status).header("content-type", media_type).header("x-total", "2");
    response.header("x-key", "hunter2").body(body.to_owned()).unwrap()
}

fn issue(title: &str) -> Issue {
    Issue::builder().title(title).build().unwrap()
}

#[track_caller]
fn comes_back<O: Operation + PartialEq + std::fmt::Debug>(operation: O) -> http::Request<Vec<u8>> {
    assert_eq!(O::from_http(operation.to_http().unwrap()).unwrap(), operation);
    operation.to_http().unwrap()
}

fn a_request_is_written() {
    let list = || ListIssues::builder().owner("a/b").repo("r?");
    let written = comes_back(list().per_page(3).state("open").q("x&y=1").labels(["a,b", "c"]).theme("dark").build().unwrap());
    assert_eq!(written.uri(), "/repos/a%2Fb/r%3F/issues?per_page=3&state=open&q=x%26y%3D1&labels=a%2Cb,c");
    assert_eq!((written.method().as_str(), written.headers()["cookie"].as_bytes()), ("GET", &b"theme=dark"[..]));

    let place = |list: ListIssues| list.to_http().unwrap_err().faults()[0].place;
    assert_eq!(place(list().repo("..").build().unwrap()), Place::Path("repo"));
    assert_eq!(place(list().repo("").build().unwrap()), Place::Path("repo"));
    assert_eq!(place(list().x_note("a\r\nHost: b").build().unwrap()), Place::Header("X-Note"));
}

fn a_bad_request_has_every_fault() {
    let error = ListIssues::from_http(request("GET", "/repos/o/r/issues?per_page=0&state=new&filter=%7B&other=1", "", "")).unwrap_err();
    let mut found: Vec<String> = error.faults().iter().map(|fault| fault.place.to_string()).collect();
    found.sort();
    assert_eq!(found, ["the query's `filter`", "the query's `per_page`", "the query's `state`"]);
    assert_eq!(error.to_http().status(), 400);

    let create = |media_type, body| CreateIssue::from_http(request("POST", "/repos/o/r/issues", media_type, body)).unwrap_err();
    let error = create("application/json", r#"{"title": "", "state": 1}"#);
    let found: Vec<_> = error.faults().iter().map(|fault| (fault.place, fault.error.pointer())).collect();
    assert_eq!(found, [(Place::Body, "/title"), (Place::Body, "/state")]);
    assert_eq!(create("application/json", "").faults()[0].error.rule(), Rule::Required);
    assert_eq!(create("text/xml", "<a/>").status(), 415);
}

fn a_server_finds_the_operation() {
    assert_eq!(Request::find(&http::Method::GET, "/repos/o/r/issues"), Some("list-issues"));
    assert_eq!(Request::find(&http::Method::GET, "/repos/new/r/issues"), Some("new-issues"));
    let read = |method, target| Request::from_http(request(method, target, "text/plain", "hi"));
    assert!(matches!(read("PATCH", "/files"), Ok(Request::PutText(PutText { body })) if body.0 == "hi"));
    assert_eq!([read("GET", "/files"), read("GET", "/none")].map(|it| it.unwrap_err().status()), [405, 404]);
}

fn secrets_do_not_show() {
    let list = ListIssues::builder().owner("o").repo("r").authorization("Bearer hunter2").api_key("hunter2").build().unwrap();
    let written = list.to_http().unwrap();
    assert_eq!(written.headers()["authorization"], "Bearer hunter2");
    let other = Response::from_http(response(418, "", "")).unwrap();
    let shown = format!("{list:?} {:?} {other:?}", written.headers());
    assert!(!shown.contains("hunter2"), "{shown}");
}

fn bodies() {
    let body = json!({ "amount": 5, "capture": true, "metadata": { "k": "1" }, "items": [{ "price": "p 1", "quantity": 2 }] });
    let written = comes_back(Charge { body: ChargeRequest::from_json(body.to_string()).unwrap() });
    let sent = String::from_utf8(written.into_body()).unwrap().replace("%5B", "[").replace("%5D", "]");
    assert_eq!(sent, "amount=5&capture=true&metadata[k]=1&items[0][price]=p%201&items[0][quantity]=2");

    let file = Binary::new([0, 255, b'\r', b'\n']).with_name("a\"b.png").with_media_type("image/png");
    comes_back(Upload { body: UploadRequest::builder().file(file).sizes([1, 2]).issue(issue("t")).build().unwrap() });
    let by_curl = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.txt\"\r\n\r\nhi\r\n\
--b\r\nContent-Disposition: form-data; name=\"sizes\"\r\n\r\n7\r\n--b--\r\n";
    let read = Upload::from_http(request("POST", "/files", "multipart/form-data; boundary=b", by_curl)).unwrap().body;
    assert_eq!((&read.file[..], read.file.name(), read.sizes), (&b"hi"[..], Some("a.txt"), Some(vec![7.into()])));

    assert_eq!(comes_back(PutBytes::builder().body([0, 255]).build().unwrap()).body(), &[0, 255]);
}

fn hostile_strings_come_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = || (0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect::<String>();
    let mut carried = [0; 3];
    for _ in 0..2_000 {
        let list = json!({ "owner": text(), "repo": text(), "q": text(), "labels": [text()], "filter": { text(): text() }, "theme": text() });
        let charge = json!({ "amount": 1, "note": text(), "metadata": { text(): text() }, "items": [{ "price": text() }] });
        let upload = UploadRequest::builder().file(Binary::new(text()).with_name(text())).note(text());
        let all = [
            Request::ListIssues(ListIssues::from_json(list.to_string()).unwrap()),
            Request::Charge(Charge { body: ChargeRequest::from_json(charge.to_string()).unwrap() }),
            Request::Upload(Upload { body: upload.build().unwrap() }),
        ];
        for (operation, carried) in all.into_iter().zip(&mut carried) {
            let Ok(written) = operation.to_http() else { continue };
            assert_eq!(Request::from_http(written).unwrap(), operation);
            *carried += 1;
        }
    }
    assert!(carried.iter().all(|&count| count > 500), "{carried:?}");
}

fn responses() {
    let read = |status, media_type, body| Response::from_http(response(status, media_type, body));
    let found = read(200, "application/json; charset=utf-8", r#"[{"title":"t"}]"#).unwrap();
    assert!(matches!(&found, Response::Ok { headers, body } if headers.x_total == 2 && body[0] == issue("t")));
    assert_eq!(Response::from_http(found.to_http().unwrap()).unwrap(), found);
    assert!(matches!(read(404, "", ""), Ok(Response::NotFound { .. })));
    assert!(matches!(read(503, "text/plain", "later"), Ok(Response::ServerError { status, body }) if status == 503 && body.0 == "later"));
    assert!(matches!(read(418, "", "tea"), Ok(Response::Other { body, .. }) if body == b"tea"));
    assert_eq!(read(200, "application/json", "[{}]").unwrap_err().faults()[0].error.pointer(), "/0/title");

    let problem = create_issue::Response::from_http(response(409, "application/problem+json", r#"{"title":"t"}"#)).unwrap();
    let create_issue::Response::Default { body, .. } = problem else { panic!("{problem:?}") };
    assert!(create_issue::Response::Default { status: http::StatusCode::NO_CONTENT, body }.to_http().is_err());
}

fn streams() {
    let events = ": hi\r\nevent: x\r\ndata: {\"title\":\r\ndata: \"é\"}\r\n\r\ndata: {}\n\ndata:{\"title\":\"b\"}\r\rdata: [DONE]\n\n";
    for (media_type, stream) in [("text/event-stream", events), ("application/jsonl", "{\"title\":\"é\"}\r\n\n{}\n{\"title\":\"b\"}")] {
        for size in 1..stream.len() {
            let started = Response::from_http(response(200, media_type, ""));
            let Ok(Response::OkEventStream { mut body, .. } | Response::OkJsonl { mut body, .. }) = started else { panic!() };
            stream.as_bytes().chunks(size).for_each(|chunk| body.feed(chunk));
            body.finish();
            assert_eq!(body.map(Result::ok).collect::<Vec<_>>(), [Some(issue("é")), None, Some(issue("b"))]);
        }
    }
    let sent = Response::OkEventStream { headers: OkHeaders { x_total: 1.into() }, body: [issue("a")].into_iter().collect() };
    assert_eq!(sent.to_http().unwrap().body(), b"data: {\"title\":\"a\"}\n\n");
}

fn tolerance() {
    use tolerant::operations::{CreateIssue, list_issues::Response};

    let departing = r#"{"title":"t","state":"new"}"#;
    let Ok(Response::Ok { body, .. }) = Response::from_http(response(200, "application/json", &format!("[{departing}]"))) else { panic!() };
    assert_eq!(body[0].get().unwrap().departures()[0].pointer(), "/state");
    assert!(matches!(Response::from_http(response(200, "text/html", "<p>")), Ok(Response::Other { .. })));

    let error = CreateIssue::from_http(request("POST", "/repos/o/r/issues", "application/json", departing)).unwrap_err();
    assert_eq!(error.faults()[0].error.pointer(), "/state");
    assert!(CreateIssue { owner: "o".into(), repo: "r".into(), body: body[0].get().unwrap().clone() }.to_http().is_err());
}

fn from_swagger() {
    use swagger::operations::{Find, Put, Upload};

    let find = Find::builder().a([1, 2]).b([3, 4]).c([5, 6]).build().unwrap();
    assert_eq!(comes_back(find).uri(), "/a?a=1,2&b=3&b=4&c=5%096");
    assert_eq!(comes_back(Put::from_json(r#"{"body": [true]}"#).unwrap()).body(), b"[true]");
    let form = swagger::operations::upload::Form::builder().file("hi").size(2).build().unwrap();
    assert!(comes_back(Upload { body: Some(form) }).headers()["content-type"].as_bytes().starts_with(b"multipart/form-data"));
}
