// What the call graph knows of the language's own types: which values come back out of them.

type _slice[T any] interface {
	_element() T
}

type _map[K any, V any] interface {
	_key() K
	_element() V
}

type _channel[T any] interface {
	_key() T
	_received() T
}

func new[T any](kind T) T
func make[T any](kind T) T
func append[T any](items T) T
func OnceValue[T any](make func() T) func() T
