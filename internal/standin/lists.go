package standin

import "slices"

// find returns the first item that matches, or the zero value.
func find[T any](items []T, match func(T) bool) (item T) {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return item
}

// filter returns a new list of the items to keep.
func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// each converts a list. The result is never nil, so that it encodes as [].
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
