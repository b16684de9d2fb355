// What the call graph knows of the standard library: which values come back out of its containers.
// Anything from outside the project is looked up here by its last name.

template <class T> T static_cast(int value);
template <class T> T dynamic_cast(int value);
template <class T> T reinterpret_cast(int value);
template <class T> T const_cast(int value);
template <class T> T move(T value);

template <class T> struct unique_ptr {
  T operator->();
  T get();
  T release();
};
template <class T> struct shared_ptr : unique_ptr<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> unique_ptr<T> make_unique();
template <class T> shared_ptr<T> make_shared();

template <class T> struct optional {
  T operator->();
  T value();
};

template <class A, class B> struct pair {
  A first;
  B second;
};

template <class T> struct __iterator { T operator->(); };

template <class T> struct __collection {
  typedef __iterator<T> iterator;
  typedef __iterator<T> const_iterator;
  typedef __iterator<T> reverse_iterator;
  typedef __iterator<T> const_reverse_iterator;
  __iterator<T> begin();
  __iterator<T> cbegin();
  __iterator<T> rbegin();
  __iterator<T> find();
  __iterator<T> lower_bound();
  T front();
  T back();
  T top();
  size_t size();
};

template <class T> struct __array {
  T operator[](int index);
  T operator->();
  __iterator<T> begin();
};

template <class T> struct vector : __collection<T> {
  T operator[](int index);
  T at(int index);
  T data();
};
template <class T> struct array : vector<T> {};
template <class T> struct deque : vector<T> {};
template <class T> struct span : vector<T> {};
template <class T> struct list : __collection<T> {};
template <class T> struct queue : __collection<T> {};
template <class T> struct priority_queue : __collection<T> {};
template <class T> struct stack : __collection<T> {};
template <class T> struct set : __collection<T> {};
template <class T> struct unordered_set : __collection<T> {};

template <class K, class V> struct map : __collection<pair<K, V>> {
  V operator[](K key);
  V at(K key);
};
template <class K, class V> struct unordered_map : map<K, V> {};
template <class K, class V> struct multimap : map<K, V> {};

struct string {
  char c_str();
  char data();
  size_t size();
  size_t length();
  string substr();
};
