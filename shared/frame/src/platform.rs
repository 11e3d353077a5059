//! Everything that the tools ask of Unix beyond the portable parts of the standard library.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::buffer::{SpareCapacity, spare_capacity};
use rustix::fs::{Access, FileType, OFlags, XattrFlags};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Where Linux keeps a file's access control list.
const ACCESS_LIST: &[u8] = b"system.posix_acl_access";

/// Which file or directory this is, whatever names it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(meta: &Metadata) -> Self {
        Self { device: meta.dev(), inode: meta.ino() }
    }
}

pub fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Fills `buffer` from `offset` in the file.
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

pub(crate) fn has_other_names(meta: &Metadata) -> bool {
    meta.nlink() > 1
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stdin {
    Pipe,
    File,
    /// A terminal, a socket or a device, which may never end or never speak.
    Other,
}

pub(crate) fn stdin() -> io::Result<Stdin> {
    Ok(match FileType::from_raw_mode(rustix::fs::fstat(io::stdin())?.st_mode) {
        FileType::Fifo => Stdin::Pipe,
        FileType::RegularFile => Stdin::File,
        _ => Stdin::Other,
    })
}

/// Opens a file to read, and does not wait for a writer if it turns out to be a named pipe.
pub(crate) fn open_at_once(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).custom_flags(OFlags::NONBLOCK.bits() as i32).open(path)
}

/// Whether `error` says that links go round in a circle.
pub(crate) fn is_link_loop(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::LOOP)
}

/// Standard output with no buffer, so that a failure to write is seen at once.
pub(crate) fn stdout() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}

/// Whether the file's mode, or this user's rights, say that it is not to be written.
pub(crate) fn is_read_only(path: &Path, meta: &Metadata) -> io::Result<bool> {
    match rustix::fs::access(path, Access::WRITE_OK) {
        Ok(()) => Ok(meta.permissions().readonly()),
        Err(Errno::ACCESS | Errno::PERM | Errno::ROFS) => Ok(true),
        // A program that is running, or a file that has just gone: the commit sees to the second.
        Err(Errno::TXTBSY | Errno::NOENT) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// Whether a replacement for this file can be given its owner. Only root may give a file away.
pub(crate) fn can_keep_owner(meta: &Metadata) -> bool {
    let user = rustix::process::geteuid();
    user.is_root() || user.as_raw() == meta.uid()
}

pub(crate) fn make_dir(dir: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().mode(mode).create(dir)
}

pub(crate) fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(mode).open(path)
}

pub(crate) fn open_to_append(path: &Path, mode: u32) -> io::Result<File> {
    OpenOptions::new().read(true).append(true).create(true).mode(mode).open(path)
}

/// Gives two files each other's name in one step; `false` if the file system cannot.
pub(crate) fn exchange(one: &Path, other: &Path) -> io::Result<bool> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};

    match renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE) {
        Ok(()) => Ok(true),
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Ok(false),
        Err(error) => Err(error.into()),
    }
}

/// Makes a small file. Where Linux and the file system allow, it has no name until it is full.
pub(crate) fn create_at_once(path: &Path, content: &[u8]) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if fill_then_name(path, content).is_ok() {
        return Ok(());
    }
    create_new(path, 0o666)?.write_all(content)
}

#[cfg(target_os = "linux")]
fn fill_then_name(path: &Path, content: &[u8]) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, Mode};
    use std::os::fd::AsRawFd;

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let dir = path.parent().unwrap_or(path);
    let mut file = File::from(rustix::fs::open(dir, flags, Mode::from_raw_mode(0o666))?);
    file.write_all(content)?;
    let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(rustix::fs::linkat(CWD, nameless, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

/// Gives `new` the owner, group, extended attributes, access control list and mode of `old`.
pub(crate) fn copy_access(old: &Path, meta: &Metadata, new: &File) -> io::Result<()> {
    // Anyone but root keeps at most the group. The caller has been warned of that.
    let _ = fchown(new, Some(meta.uid()), Some(meta.gid()))
        .or_else(|_| fchown(new, None, Some(meta.gid())));
    let list = match attribute_bytes(|buffer| rustix::fs::listxattr(old, buffer)) {
        Err(Errno::NOTSUP) => vec![],
        list => list?,
    };
    let mut names: Vec<&[u8]> = list.split(|&b| b == 0).filter(|name| !name.is_empty()).collect();
    // The access list goes last, because it may take away the right to set the others.
    names.sort_by_key(|name| *name == ACCESS_LIST);
    if !names.contains(&ACCESS_LIST) {
        // The directory may have handed one down. If it did not, there is nothing to remove.
        let _ = rustix::fs::fremovexattr(new, ACCESS_LIST);
    }
    for name in names {
        let copied = attribute_bytes(|buffer| rustix::fs::getxattr(old, name, buffer))
            .and_then(|value| rustix::fs::fsetxattr(new, name, &value, XattrFlags::empty()));
        // The system labels new files by its own policy, and may not let a user do it.
        if !name.starts_with(b"security.") && !name.starts_with(b"com.apple.") {
            copied?;
        }
    }
    new.set_permissions(meta.permissions())
}

/// Runs a call that fills a buffer with the names of attributes, or with the value of one.
fn attribute_bytes(
    call: impl Fn(SpareCapacity<u8>) -> rustix::io::Result<usize>,
) -> rustix::io::Result<Vec<u8>> {
    // Linux allows no more of either.
    let mut buffer = Vec::with_capacity(64 << 10);
    call(spare_capacity(&mut buffer)).map(|_| buffer)
}

/// Lets those who may read a file also run it.
pub(crate) fn make_executable(file: &File) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = file.metadata()?.mode();
    file.set_permissions(std::fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

/// The largest file that `ulimit -f` allows. Passing it raises a signal that ends the process.
pub(crate) fn file_size_limit() -> Option<u64> {
    getrlimit(Resource::Fsize).current
}

/// Whether `ulimit -v` bounds this process's memory.
pub fn is_memory_limited() -> bool {
    getrlimit(Resource::As).current.is_some()
}

/// How many files this process may have open, once it has asked for all that it can get.
pub(crate) fn most_open_files() -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    match setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }) {
        Ok(()) => maximum,
        Err(_) => current,
    }
    .unwrap_or(u64::MAX)
}

/// Whether `path` names a file that the shell opened for us, as `<(command)` does.
pub(crate) fn is_inherited(path: &Path) -> bool {
    ["/dev/fd", "/dev/stdin", "/proc/self/fd"].iter().any(|dir| path.starts_with(dir))
}
