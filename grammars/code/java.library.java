// What the call graph knows of the standard library: which values come back out of its types.
// Anything from outside the project is looked up here by its last name.

class Object {
  String toString();
  boolean equals(Object other);
  int hashCode();
  Class<?> getClass();
}

class Class<T> {
  T cast(Object value);
  String getName();
  String getSimpleName();
}

class $Array<T> {
  int length;
  Iterator<T> iterator();
  $Array<T> clone();
}

class String {
  int length();
  char charAt(int index);
  int indexOf(Object... what);
  boolean isEmpty();
  String substring(int... bounds);
  String trim();
  String toLowerCase(Object... locale);
  String toUpperCase(Object... locale);
  String replace(Object old, Object fresh);
  String replaceAll(Object old, Object fresh);
  String format(Object... values);
  String valueOf(Object... value);
  String join(Object... values);
  String[] split(Object... at);
  char[] toCharArray();
  byte[] getBytes(Object... charset);
}

class StringBuilder {
  StringBuilder append(Object... value);
  int length();
}

class Objects {
  <T> T requireNonNull(T value, Object... message);
}

class Arrays {
  <T> List<T> asList(T... items);
  <T> Stream<T> stream(T[] items);
}

class Collections {
  <T> T unmodifiableList(T items);
  <T> T unmodifiableSet(T items);
  <T> T unmodifiableMap(T items);
  <T> List<T> singletonList(T item);
}

interface Supplier<T> { T get(); }
interface Callable<T> { T call(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface Predicate<T> { boolean test(T value); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> { T apply(T value); }
interface Comparator<T> { int compare(T first, T second); }

class Iterator<T> {
  T next();
}

class ListIterator<T> extends Iterator<T> {
  T previous();
}

class Iterable<T> {
  Iterator<T> iterator();
  void forEach(Consumer<T> action);
}

class Collection<T> extends Iterable<T> {
  int size();
  Stream<T> stream();
  boolean removeIf(Predicate<T> test);
}

class List<T> extends Collection<T> {
  T get(int index);
  T set(int index, T item);
  T remove(int index);
  T getFirst();
  T getLast();
  List<T> subList(int from, int to);
  ListIterator<T> listIterator(int... from);
  void sort(Comparator<T> order);
}

class Queue<T> extends Collection<T> {
  T peek();
  T poll();
  T take();
  T remove();
}

class Deque<T> extends Queue<T> {
  T pop();
  T getFirst();
  T getLast();
  T peekFirst();
  T peekLast();
  T pollFirst();
  T pollLast();
  T removeFirst();
  T removeLast();
}

class Set<T> extends Collection<T> {}
class HashSet<T> extends Set<T> {}
class LinkedHashSet<T> extends HashSet<T> {}
class TreeSet<T> extends Set<T> {}
class ArrayList<T> extends List<T> {}
class AbstractList<T> extends List<T> {}
class CopyOnWriteArrayList<T> extends List<T> {}
class ArrayDeque<T> extends Deque<T> {}
class LinkedList<T> extends List<T> implements Deque<T> {}
class Stack<T> extends List<T> implements Deque<T> {}
class PriorityQueue<T> extends Queue<T> {}
class BlockingQueue<T> extends Queue<T> {}

class Entry<K, V> {
  K getKey();
  V getValue();
}

class Map<K, V> {
  class Entry<K, V> {
    K getKey();
    V getValue();
  }

  int size();
  V get(Object key);
  V getOrDefault(Object key, V other);
  V put(K key, V value);
  V remove(Object key);
  V computeIfAbsent(K key, Function<K, V> make);
  Set<K> keySet();
  Collection<V> values();
  Set<Entry<K, V>> entrySet();
  void forEach(BiConsumer<K, V> action);
}

class HashMap<K, V> extends Map<K, V> {}
class LinkedHashMap<K, V> extends HashMap<K, V> {}
class TreeMap<K, V> extends Map<K, V> {}
class EnumMap<K, V> extends Map<K, V> {}
class IdentityHashMap<K, V> extends Map<K, V> {}
class WeakHashMap<K, V> extends Map<K, V> {}
class ConcurrentMap<K, V> extends Map<K, V> {}
class ConcurrentHashMap<K, V> extends ConcurrentMap<K, V> {}

class Optional<T> {
  T get();
  T orElse(T other);
  T orElseGet(Supplier<T> other);
  T orElseThrow(Object... error);
  void ifPresent(Consumer<T> action);
  Optional<T> filter(Predicate<T> test);
  <R> Optional<R> map(Function<T, R> change);
}

class Stream<T> {
  Stream<T> filter(Predicate<T> test);
  Stream<T> sorted(Comparator<T>... order);
  Stream<T> distinct();
  Stream<T> limit(long count);
  Stream<T> skip(long count);
  <R> Stream<R> map(Function<T, R> change);
  <R> Stream<?> flatMap(Function<T, R> change);
  boolean anyMatch(Predicate<T> test);
  boolean allMatch(Predicate<T> test);
  boolean noneMatch(Predicate<T> test);
  void forEach(Consumer<T> action);
  Optional<T> findFirst();
  Optional<T> findAny();
  List<T> toList();
}

class ThreadLocal<T> { T get(); }
class AtomicReference<T> { T get(); }
class WeakReference<T> { T get(); }
class SoftReference<T> { T get(); }
class Future<T> { T get(Object... timeout); }
class CompletableFuture<T> extends Future<T> { T join(); }
