// What the call graph knows of the standard library: which values come back out of its
// containers. A global, or anything imported from outside the project, is looked up here by name.

type Readonly<T> = T;
type Partial<T> = T;
type Required<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T> = T;
type Omit<T> = T;

declare class Array<T> {
  static from<U>(items: Array<U>): Array<U>;
  __element(): T;
  __index(): T;
  at(): T;
  pop(): T;
  shift(): T;
  slice(): Array<T>;
  splice(): Array<T>;
  concat(): Array<T>;
  reverse(): Array<T>;
  values(): Array<T>;
  sort(compare: (a: T, b: T) => number): Array<T>;
  filter(test: (item: T) => boolean): Array<T>;
  find(test: (item: T) => boolean): T;
  findLast(test: (item: T) => boolean): T;
  findIndex(test: (item: T) => boolean): number;
  some(test: (item: T) => boolean): boolean;
  every(test: (item: T) => boolean): boolean;
  forEach(action: (item: T) => void): void;
  map<U>(change: (item: T) => U): Array<U>;
  flatMap<U>(change: (item: T) => Array<U>): Array<U>;
  reduce<U>(change: (total: U, item: T) => U, start: U): U;
}

type ReadonlyArray<T> = Array<T>;
type Iterable<T> = Array<T>;
type IterableIterator<T> = Array<T>;
type AsyncIterable<T> = Array<T>;
type ReadonlySet<T> = Array<T>;
declare class Set<T> extends Array<T> {}

declare class Map<K, V> {
  __element(): [K, V];
  get(): V;
  keys(): Array<K>;
  values(): Array<V>;
  entries(): Array<[K, V]>;
  forEach(action: (value: V, key: K) => void): void;
}

type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}

interface Record<K, V> {
  __index(): V;
}

declare class Promise<T> {
  __awaited: T;
  then<U>(next: (value: T) => U): Promise<U>;
  catch(): Promise<T>;
  finally(): Promise<T>;
}

type PromiseLike<T> = Promise<T>;
