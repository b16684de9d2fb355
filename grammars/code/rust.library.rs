// What the call graph knows of the standard library: which values come back out of its
// containers. Anything imported from outside the project is looked up here by its last name.

/// Members that a derive gives, which the source never spells out.
trait Derived {
    fn clone(&self) -> Self;
    fn to_owned(&self) -> Self;
    fn default() -> Self;
    fn from(value: Other) -> Self;
}

pub use Option::{None, Some};
pub use Result::{Err, Ok};

enum Option<T> { None, Some(T) }

impl<T> Option<T> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, other: impl FnOnce() -> T) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn get_or_insert_with(&mut self, other: impl FnOnce() -> T) -> T;
    fn insert(&mut self, value: T) -> T;
    fn as_ref(&self) -> Self;
    fn as_mut(&mut self) -> Self;
    fn as_deref(&self) -> Self;
    fn as_deref_mut(&mut self) -> Self;
    fn as_pin_mut(self) -> Self;
    fn take(&mut self) -> Self;
    fn replace(&mut self, value: T) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn or(self, other: Self) -> Self;
    fn or_else(self) -> Self;
    fn filter(self, test: impl FnOnce(T)) -> Self;
    fn is_some_and(self, test: impl FnOnce(T));
    fn is_none_or(self, test: impl FnOnce(T));
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Option<U>;
    fn map_or<U>(self, other: U, change: impl FnOnce(T) -> U) -> U;
    fn map_or_else<U>(self, other: impl FnOnce() -> U, change: impl FnOnce(T) -> U) -> U;
    fn and_then<U>(self, change: impl FnOnce(T) -> Option<U>) -> Option<U>;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, error: impl FnOnce() -> E) -> Result<T, E>;
    fn context(self) -> Result<T>;
    fn with_context(self) -> Result<T>;
    fn iter(&self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
}

enum Result<T, E> { Ok(T), Err(E) }

impl<T, E> Result<T, E> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else(self, other: impl FnOnce(E) -> T) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self) -> E;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn as_ref(&self) -> Self;
    fn as_mut(&mut self) -> Self;
    fn map<U>(self, change: impl FnOnce(T) -> U) -> Result<U, E>;
    fn map_err<F>(self, change: impl FnOnce(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, change: impl FnOnce(T) -> Result<U, E>) -> Result<U, E>;
    fn context(self) -> Result<T>;
    fn with_context(self) -> Result<T>;
}

enum Poll<T> { Ready(T), Pending }

trait Future<T> { type Output = T; }

struct Box<T>;

impl<T> Box<T> {
    type Target = T;
    fn new(value: T) -> Self;
    fn new_unchecked(value: T) -> Self;
    fn pin(value: T) -> Self;
    fn clone(this: &Self) -> Self;
    fn from_raw(pointer: T) -> Self;
    fn downgrade(this: &Self) -> Weak<T>;
    fn as_ref(&self) -> T;
    fn as_mut(&mut self) -> T;
    fn as_ptr(self) -> T;
}

type Arc<T> = Box<T>;
type Rc<T> = Box<T>;
type Cow<T> = Box<T>;
type NonNull<T> = Box<T>;
type ManuallyDrop<T> = Box<T>;
type LazyLock<T> = Box<T>;
type Lazy<T> = Box<T>;
type Ref<T> = Box<T>;
type RefMut<T> = Box<T>;

struct Pin<T>;

impl<T> Pin<T> {
    type Target = T;
    fn new(value: T) -> Self;
    fn new_unchecked(value: T) -> Self;
    fn as_ref(&self) -> Self;
    fn as_mut(&mut self) -> Self;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
    fn get_unchecked_mut(self) -> T;
}

struct Weak<T>;

impl<T> Weak<T> {
    fn upgrade(&self) -> Option<Box<T>>;
}

struct Mutex<T>;

impl<T> Mutex<T> {
    fn new(value: T) -> Self;
    fn lock(&self) -> MutexGuard<T>;
    fn read(&self) -> MutexGuard<T>;
    fn write(&self) -> MutexGuard<T>;
    fn get_mut(&mut self) -> MutexGuard<T>;
    fn into_inner(self) -> MutexGuard<T>;
    fn borrow(&self) -> T;
    fn borrow_mut(&self) -> T;
    fn get(&self) -> T;
    fn take(&self) -> T;
    fn replace(&self, value: T) -> T;
}

type RwLock<T> = Mutex<T>;
type RefCell<T> = Mutex<T>;
type Cell<T> = Mutex<T>;
type UnsafeCell<T> = Mutex<T>;

/// Some locks wrap their guard in a `Result` and some do not, so it unwraps to itself.
struct MutexGuard<T>;

impl<T> MutexGuard<T> {
    type Target = T;
    fn unwrap(self) -> Self;
    fn expect(self) -> Self;
}

type RwLockReadGuard<T> = MutexGuard<T>;
type RwLockWriteGuard<T> = MutexGuard<T>;

struct OnceLock<T>;

impl<T> OnceLock<T> {
    fn get(&self) -> Option<T>;
    fn get_or_init(&self) -> T;
}

type OnceCell<T> = OnceLock<T>;

struct Vec<T>;

impl<T> Vec<T> {
    fn index(&self) -> T;
    fn swap_remove(&mut self) -> T;
    fn get(&self) -> Option<T>;
    fn get_mut(&mut self) -> Option<T>;
    fn first(&self) -> Option<T>;
    fn last(&self) -> Option<T>;
    fn last_mut(&mut self) -> Option<T>;
    fn front(&self) -> Option<T>;
    fn back(&self) -> Option<T>;
    fn pop(&mut self) -> Option<T>;
    fn pop_front(&mut self) -> Option<T>;
    fn pop_back(&mut self) -> Option<T>;
    fn as_slice(&self) -> Self;
    fn to_vec(&self) -> Self;
    fn iter(&self) -> Iterator<T>;
    fn iter_mut(&mut self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
    fn drain(&mut self) -> Iterator<T>;
    fn retain(&mut self, test: impl FnMut(T));
    fn sort_by(&mut self, compare: impl FnMut(T, T));
    fn sort_by_key(&mut self, key: impl FnMut(T));
}

type VecDeque<T> = Vec<T>;
type HashSet<T> = Vec<T>;
type BTreeSet<T> = Vec<T>;
type BinaryHeap<T> = Vec<T>;

struct HashMap<K, V>;

impl<K, V> HashMap<K, V> {
    fn index(&self) -> V;
    fn get(&self) -> Option<V>;
    fn get_mut(&mut self) -> Option<V>;
    fn remove(&mut self) -> Option<V>;
    fn entry(&mut self) -> Entry<K, V>;
    fn keys(&self) -> Iterator<K>;
    fn values(&self) -> Iterator<V>;
    fn values_mut(&mut self) -> Iterator<V>;
    fn iter(&self) -> Iterator<(K, V)>;
    fn iter_mut(&mut self) -> Iterator<(K, V)>;
    fn into_iter(self) -> Iterator<(K, V)>;
}

type BTreeMap<K, V> = HashMap<K, V>;

struct Entry<K, V>;

impl<K, V> Entry<K, V> {
    fn or_default(self) -> V;
    fn or_insert(self) -> V;
    fn or_insert_with(self) -> V;
}

trait Iterator<T> {
    fn next(&mut self) -> Option<T>;
    fn next_back(&mut self) -> Option<T>;
    fn peek(&mut self) -> Option<T>;
    fn nth(&mut self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn into_iter(self) -> Self;
    fn rev(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn peekable(self) -> Self;
    fn by_ref(&mut self) -> Self;
    fn skip(self) -> Self;
    fn take(self) -> Self;
    fn chain(self) -> Self;
    fn filter(self, test: impl FnMut(T)) -> Self;
    fn take_while(self, test: impl FnMut(T)) -> Self;
    fn skip_while(self, test: impl FnMut(T)) -> Self;
    fn find(&mut self, test: impl FnMut(T)) -> Option<T>;
    fn any(&mut self, test: impl FnMut(T));
    fn all(&mut self, test: impl FnMut(T));
    fn position(&mut self, test: impl FnMut(T));
    fn for_each(self, action: impl FnMut(T));
    fn map<U>(self, change: impl FnMut(T) -> U) -> Iterator<U>;
    fn filter_map<U>(self, change: impl FnMut(T) -> Option<U>) -> Iterator<U>;
    fn find_map<U>(&mut self, change: impl FnMut(T) -> Option<U>) -> Option<U>;
    fn flat_map<U>(self, change: impl FnMut(T) -> Iterator<U>) -> Iterator<U>;
    fn enumerate(self) -> Iterator<(usize, T)>;
    fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)>;
}

type IntoIterator<T> = Iterator<T>;
type Iter<T> = Iterator<T>;
type IntoIter<T> = Iterator<T>;

trait Into<T> { fn into(self) -> T; }
trait AsRef<T> { fn as_ref(&self) -> T; }

fn take<T>(place: T) -> T;
fn replace<T>(place: T, value: T) -> T;
