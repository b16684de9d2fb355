//! Reads a command's output for `press run`.

use std::io::{self, PipeReader, Read};
use std::process::Child;

pub struct Captured {
    pub output: Vec<u8>,
    pub end: End,
}

/// Why the reading stopped.
#[derive(PartialEq)]
pub enum End {
    Closed,
    /// The pipe may hold more.
    OverLimit,
    /// The command has ended, but something that it started still holds the pipe.
    #[cfg_attr(not(unix), allow(dead_code))]
    LeftOpen,
}

#[cfg(unix)]
pub fn read(pipe: &mut PipeReader, child: &mut Child, most_bytes: usize) -> io::Result<Captured> {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, poll};

    /// A pipe holds no more than this, so one read takes all that an ended command left in it.
    const CHUNK_BYTES: usize = 1 << 20;
    const CHECK_MILLISECONDS: u8 = 20;

    let mut output = Vec::new();
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut reads_since_end = 0;
    // After the command ends, one read empties the pipe, and a second finds whether it is closed.
    while reads_since_end < 2 {
        let has_ended = child.try_wait()?.is_some();
        match poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], CHECK_MILLISECONDS) {
            Err(nix::Error::EINTR) => continue,
            Err(error) => return Err(error.into()),
            Ok(0) => {}
            Ok(_) => match pipe.read(&mut chunk)? {
                0 => return Ok(Captured { output, end: End::Closed }),
                count => output.extend(&chunk[..count]),
            },
        }
        if output.len() > most_bytes {
            return Ok(Captured { output, end: End::OverLimit });
        }
        if has_ended {
            reads_since_end += 1;
        }
    }
    Ok(Captured { output, end: End::LeftOpen })
}

#[cfg(not(unix))]
pub fn read(pipe: &mut PipeReader, _: &mut Child, most_bytes: usize) -> io::Result<Captured> {
    let mut output = Vec::new();
    let size = pipe.take(most_bytes as u64 + 1).read_to_end(&mut output)?;
    let end = if size > most_bytes { End::OverLimit } else { End::Closed };
    Ok(Captured { output, end })
}
