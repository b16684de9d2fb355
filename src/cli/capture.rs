//! Reads a command's output for `press run`.

use std::io::{self, PipeReader, Read};
use std::process::Child;

#[derive(PartialEq)]
pub enum End {
    Closed,
    OverLimit,
    /// The command has ended, but something that it started still holds the pipe.
    #[cfg_attr(not(unix), allow(dead_code))]
    LeftOpen,
}

#[cfg(unix)]
pub fn read(pipe: &mut PipeReader, child: &mut Child, most: usize) -> io::Result<(Vec<u8>, End)> {
    use std::os::fd::AsFd;

    use nix::poll::{PollFd, PollFlags, poll};

    /// A pipe holds no more, so one read takes all that an ended command left in it.
    const CHUNK_BYTES: usize = 1 << 20;
    const CHECK_MILLISECONDS: u8 = 20;

    let (mut output, mut chunk, mut reads_since_end) = (Vec::new(), vec![0; CHUNK_BYTES], 0);
    // The second read after the end is the one that finds the pipe closed.
    while reads_since_end < 2 {
        let has_ended = child.try_wait()?.is_some();
        match poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], CHECK_MILLISECONDS) {
            Err(nix::Error::EINTR) => continue,
            Err(error) => return Err(error.into()),
            Ok(0) => {}
            Ok(_) => match pipe.read(&mut chunk)? {
                0 => return Ok((output, End::Closed)),
                count => output.extend(&chunk[..count]),
            },
        }
        if output.len() > most {
            return Ok((output, End::OverLimit));
        }
        reads_since_end += usize::from(has_ended);
    }
    Ok((output, End::LeftOpen))
}

#[cfg(not(unix))]
pub fn read(pipe: &mut PipeReader, _: &mut Child, most: usize) -> io::Result<(Vec<u8>, End)> {
    let mut output = Vec::new();
    let is_over = pipe.take(most as u64 + 1).read_to_end(&mut output)? > most;
    Ok((output, if is_over { End::OverLimit } else { End::Closed }))
}
