//! An MCP server with one tool, on standard input and output.

use std::io::stdin;

use exactify_runtime::serde_json::json;
use exactify_runtime::{Error, Value};
use programs::mcp::{self, *};

const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in stdin().lines() {
        let line = line?;
        let response = match ClientRequest::from_json(&line) {
            Ok(request) => respond(&request)?,
            Err(error) => match JsonrpcMessage::from_json(&line) {
                Ok(JsonrpcMessage::Request(request)) => failure(Some(&request.id), INVALID_REQUEST, error)?,
                Ok(_) => continue,
                Err(_) => failure(None, INVALID_REQUEST, error)?,
            },
        };
        println!("{}", response.to_json()?);
    }
    Ok(())
}

fn respond(request: &ClientRequest) -> Result<JsonrpcResponse, Error> {
    let id = request.id();
    let result = match request {
        ClientRequest::Discover(_) => discover()?.to_value()?,
        ClientRequest::ListTools(_) => list_tools()?.to_value()?,
        ClientRequest::CallTool(call) if call.params.name == "shout" => shout(&call.params)?.to_value()?,
        ClientRequest::CallTool(call) => {
            return failure(Some(id), INVALID_PARAMS, format!("no tool {}", call.params.name));
        }
        _ => return failure(Some(id), METHOD_NOT_FOUND, format!("{} is not supported", request.method())),
    };
    Ok(JsonrpcResultResponse::builder().id(id).result(result).build()?.into())
}

fn failure(id: Option<&RequestId>, code: i64, message: impl ToString) -> Result<JsonrpcResponse, Error> {
    let error = mcp::Error::builder().code(code).message(message.to_string());
    Ok(JsonrpcErrorResponse::builder().id(id).error(error).build()?.into())
}

fn discover() -> Result<DiscoverResult, Error> {
    DiscoverResult::builder()
        .result_type("complete")
        .supported_versions(["2026-07-28"])
        .capabilities(ServerCapabilities::builder().tools(server_capabilities::Tools::default()))
        .cache_scope(discover_result::CacheScope::Public)
        .ttl_ms(60_000)
        .build()
}

fn list_tools() -> Result<ListToolsResult, Error> {
    let input = json!({ "type": "object", "required": ["text"], "properties": { "text": { "type": "string" } } });
    let shout = Tool::builder().name("shout").description("Puts text in capitals").input_schema(input);
    ListToolsResult::builder().result_type("complete").tools([shout]).cache_scope("public").ttl_ms(60_000).build()
}

fn shout(params: &CallToolRequestParams) -> Result<CallToolResult, Error> {
    let text = params.arguments.as_ref().and_then(|arguments| arguments.get("text")).and_then(Value::as_str);
    let reply = TextContent::builder().text(text.map_or("`text` must be a string".to_owned(), str::to_uppercase));
    CallToolResult::builder().result_type("complete").content([reply]).is_error(text.is_none()).build()
}
