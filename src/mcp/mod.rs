//! The queries, served over the Model Context Protocol on stdio.

mod call;
mod roots;
mod stdio;
mod tools;

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Mutex;

pub use call::Request;
use roots::{Choice, Roots};
pub use tools::Answered;
use tools::ToolCall;

const INSTRUCTIONS: &str = include_str!("../../grammars/guide-mcp.txt");

struct Server {
    /// This program's path. It is looked up at the start, because an upgrade may replace the file later.
    press: PathBuf,
    /// Calls take turns, so that after an edit only the first updates the index.
    turn: Mutex<()>,
}

/// Returns when the client has closed stdin, and its calls are answered.
pub fn serve() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let server = Server { press: std::env::current_exe()?, turn: Mutex::default() };
    let served = runtime.block_on(async {
        match server.serve(stdio::Stdio::new()).await {
            Ok(service) => {
                service.waiting().await?;
                Ok(())
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("the client did not start an MCP session"),
        }
    });
    // A thread may still be waiting on stdin.
    runtime.shutdown_background();
    served
}

impl Server {
    async fn answer(&self, call: CallToolRequestParams, client: String, roots: Roots) -> Result<Answered> {
        let ToolCall { question, root } = tools::parse(&call.name, call.arguments.unwrap_or_default())?;
        let Choice { folder, roots, note } = roots.choose(root.as_deref())?;
        let _turn = self.turn.lock().await;
        call::run(&self.press, &Request { question, client, folder, roots, note }).await
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_instructions(INSTRUCTIONS.trim_end())
            .with_server_info(Implementation::new("press", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::definitions()))
    }

    /// A bad call is the tool's error and not the protocol's, so that the model sees why.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let roots = match Roots::of(&request, &context).await {
            Ok(roots) => roots,
            Err(ask_again) => return Ok(CallToolResponse::InputRequired(ask_again)),
        };
        let client = context.client_info().map(|it| it.name).unwrap_or_default();
        let answered = context.ct.run_until_cancelled(self.answer(request, client, roots)).await;
        let Answered { text, is_found } = match answered {
            Some(result) => result.unwrap_or_else(Answered::error),
            // The library does not send the reply to a cancelled call.
            None => Answered::error(anyhow!("cancelled")),
        };
        let content = vec![ContentBlock::text(text)];
        let result = if is_found { CallToolResult::success(content) } else { CallToolResult::error(content) };
        Ok(result.into())
    }
}
