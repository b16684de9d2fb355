//! The protocol on stdin and stdout. When the input ends, the session goes on until every request is answered.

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
    unanswered: watch::Sender<HashSet<RequestId>>,
    has_ended: bool,
}

impl Stdio {
    pub fn new() -> Self {
        let (input, output) = rmcp::transport::stdio();
        Self {
            inner: AsyncRwTransport::new_server(input, output),
            unanswered: Default::default(),
            has_ended: false,
        }
    }

    fn track(&self, received: &RxJsonRpcMessage<RoleServer>) {
        self.unanswered.send_modify(|unanswered| match received {
            JsonRpcMessage::Request(request) => {
                unanswered.insert(request.id.clone());
            }
            JsonRpcMessage::Notification(it) => {
                if let ClientNotification::CancelledNotification(cancelled) = &it.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    unanswered.remove(id);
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
        let sending = self.inner.send(message);
        let unanswered = self.unanswered.clone();
        async move {
            let sent = sending.await;
            if let Some(id) = answered {
                unanswered.send_modify(|unanswered| {
                    unanswered.remove(&id);
                });
            }
            sent
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        if !self.has_ended
            && let Some(message) = self.inner.receive().await
        {
            self.track(&message);
            return Some(message);
        }
        self.has_ended = true;
        // This fails only if the sender is dropped, and `self` holds it.
        let _ = self.unanswered.subscribe().wait_for(HashSet::is_empty).await;
        None
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.inner.close().await
    }
}
