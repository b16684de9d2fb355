// What the call graph knows of the standard library: which values come back out of its types.
// Anything from outside the project is looked up here by its last name.

class Object {
    string ToString();
    bool Equals(object other);
    int GetHashCode();
    Type GetType();
}

class Action<T> { void Invoke(T value); }
class Action<T, U> { void Invoke(T first, U second); }
class Func<R> { R Invoke(); }
class Func<T, R> { R Invoke(T value); }
class Func<T, U, R> { R Invoke(T first, U second); }
class Predicate<T> { bool Invoke(T value); }

class IEnumerable<T> {
    T __element();
    T First(params Func<T, bool>[] test);
    T FirstOrDefault(params Func<T, bool>[] test);
    T Last(params Func<T, bool>[] test);
    T LastOrDefault(params Func<T, bool>[] test);
    T Single(params Func<T, bool>[] test);
    T SingleOrDefault(params Func<T, bool>[] test);
    T ElementAt(int index);
    bool Any(Func<T, bool> test);
    bool All(Func<T, bool> test);
    IEnumerable<T> Where(Func<T, bool> test);
    IEnumerable<T> OrderBy<K>(Func<T, K> key);
    IEnumerable<T> Skip(int count);
    IEnumerable<T> Take(int count);
    IEnumerable<T> Distinct();
    IEnumerable<R> Select<R>(Func<T, R> change);
    IEnumerable<R> OfType<R>();
    IEnumerable<R> Cast<R>();
    List<T> ToList();
    T[] ToArray();
}

class IReadOnlyCollection<T> : IEnumerable<T> {}
class ICollection<T> : IEnumerable<T> {}
class ISet<T> : ICollection<T> {}
class HashSet<T> : ISet<T> {}
class IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
class IList<T> : ICollection<T> { T this[int index] { get; } }
class List<T> : IList<T>, IReadOnlyList<T> { void ForEach(Action<T> action); }
class __Array<T> : IList<T>, IReadOnlyList<T> { int Length; }
class Queue<T> : IReadOnlyCollection<T> { T Peek(); T Dequeue(); }
class Stack<T> : IReadOnlyCollection<T> { T Peek(); T Pop(); }

class KeyValuePair<K, V> { K Key; V Value; }

class IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; }
    IEnumerable<K> Keys;
    IEnumerable<V> Values;
}

class IDictionary<K, V> : IReadOnlyDictionary<K, V> {}
class Dictionary<K, V> : IDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, object value); }

class Lazy<T> { T Value; }
class AsyncLocal<T> { T Value; }
class ThreadLocal<T> { T Value; }
class Task<T> { T Result; Task<T> ConfigureAwait(bool resume); }
class ValueTask<T> : Task<T> {}
