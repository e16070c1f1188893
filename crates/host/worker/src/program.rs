//! The worker's side of the conversation with the program. The devices' threads take turns in it.

use std::time::Duration;

use anyhow::Result;
use clblas_host_common::channel::{Channel, Message};
use clblas_host_common::protocol::ToWorker;
use parking_lot::Mutex;

pub struct Program(Mutex<Channel>);

impl Program {
    pub fn new(channel: Channel) -> Self {
        Self(Mutex::new(channel))
    }

    pub fn listen(&self) -> Result<ToWorker> {
        Ok(self.0.lock().receive(Duration::MAX)?)
    }

    pub fn tell(&self, message: &impl Message) -> Result<()> {
        Ok(self.0.lock().send(message)?)
    }

    pub fn ask(&self, message: &impl Message) -> Result<ToWorker> {
        let mut channel = self.0.lock();
        channel.send(message)?;
        Ok(channel.receive(Duration::MAX)?)
    }
}
