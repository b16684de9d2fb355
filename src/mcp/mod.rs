//! The queries, served over the Model Context Protocol on stdio.

mod roots;
mod tools;

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context as _, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use roots::{Choice, Roots};
pub use tools::Question;

const INSTRUCTIONS: &str = include_str!("../../grammars/guide-mcp.txt");
/// As much as a command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Puts a question to the project that holds a folder.
pub type Ask = dyn Fn(&Path, &Question) -> Result<Answered> + Send;

pub struct Answered {
    pub text: String,
    pub is_found: bool,
}

struct Server {
    /// Calls take turns, so that after an edit only the first updates the index.
    ask: Arc<Mutex<Box<Ask>>>,
}

/// Returns when the client closes stdin.
pub fn serve(ask: Box<Ask>) -> Result<()> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(STACK_BYTES).build()?;
    let served = runtime.block_on(async {
        match (Server { ask: Arc::new(Mutex::new(ask)) }).serve(rmcp::transport::stdio()).await {
            Ok(service) => Ok(service.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("the client did not start an MCP session"),
        }
    });
    // A thread may still be waiting on stdin.
    runtime.shutdown_background();
    served
}

impl Server {
    async fn answer(&self, request: CallToolRequestParams, roots: Roots) -> Result<CallToolResult> {
        let (question, root) = tools::parse(&request.name, request.arguments.unwrap_or_default())?;
        let (Choice { folder, note }, ask) = (roots.choose(root.as_deref())?, self.ask.clone());
        let work = move || {
            let answer = ask.lock().unwrap_or_else(|it| it.into_inner())(&folder, &question)?;
            let content = vec![ContentBlock::text(answer.text + &note)];
            Ok(if answer.is_found {
                CallToolResult::success(content)
            } else {
                CallToolResult::error(content)
            })
        };
        tokio::task::spawn_blocking(work).await.context("press failed on this call")?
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
        let failure = |error| CallToolResult::error(vec![ContentBlock::text(format!("press: {error:#}"))]);
        Ok(self.answer(request, roots).await.unwrap_or_else(failure).into())
    }
}
