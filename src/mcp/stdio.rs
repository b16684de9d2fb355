//! The protocol on stdin and stdout. The session ends only when each request that came before the input's end is answered.

use std::collections::HashSet;

use rmcp::RoleServer;
use rmcp::model::{ClientNotification, JsonRpcMessage, RequestId};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{Stdin, Stdout};
use tokio::sync::watch;

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, Stdin, Stdout>,
    /// The requests that are neither answered nor cancelled.
    open: watch::Sender<HashSet<RequestId>>,
    has_ended: bool,
}

impl Stdio {
    pub fn new() -> Self {
        let (input, output) = rmcp::transport::stdio();
        Self {
            inner: AsyncRwTransport::new_server(input, output),
            open: Default::default(),
            has_ended: false,
        }
    }

    fn note(&self, received: &RxJsonRpcMessage<RoleServer>) {
        self.open.send_modify(|open| match received {
            JsonRpcMessage::Request(request) => _ = open.insert(request.id.clone()),
            JsonRpcMessage::Notification(it) => {
                if let ClientNotification::CancelledNotification(cancelled) = &it.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    open.remove(id);
                }
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        });
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = std::io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(response.id.clone()),
            JsonRpcMessage::Error(error) => error.id.clone(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        let (sending, open) = (self.inner.send(message), self.open.clone());
        async move {
            let sent = sending.await;
            if let Some(id) = answered {
                open.send_modify(|open| _ = open.remove(&id));
            }
            sent
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        if !self.has_ended
            && let Some(message) = self.inner.receive().await
        {
            self.note(&message);
            return Some(message);
        }
        self.has_ended = true;
        let _ = self.open.subscribe().wait_for(HashSet::is_empty).await;
        None
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.inner.close().await
    }
}
