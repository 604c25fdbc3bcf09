package standin

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
)

const maxPage = 100

// connection is a list that GraphQL pages through.
type connection[T any] struct {
	items []T
	view  func(T) value
	// rank rises along items and serves as the cursor, so that paging survives
	// changes to the list. By default it is the position.
	rank  func(T) int64
	edge  func(T) fields // besides node and cursor
	total int            // if more than items
}

func paged[T any](a args, items []T, view func(T) value) value {
	return connection[T]{items: items, view: view}.page(a)
}

func (c connection[T]) rankAt(i int) int64 {
	if c.rank == nil {
		return int64(i)
	}
	return c.rank(c.items[i])
}

func (c connection[T]) cursor(i int) string { return fmt.Sprint("cursor:", c.rankAt(i)) }

// window returns the bounds of the page.
func (c connection[T]) window(a args) (from, to int, refused *problem) {
	to = len(c.items)
	for _, name := range []string{"after", "before"} {
		if a.text(name) == "" {
			continue
		}
		rank, err := strconv.ParseInt(strings.TrimPrefix(a.text(name), "cursor:"), 10, 64)
		if err != nil {
			return 0, 0, &problem{kind: "INVALID_CURSOR_ARGUMENTS", message: fmt.Sprintf("`%s` does not appear to be a valid cursor.", a.text(name))}
		}
		if name == "after" {
			from = sort.Search(len(c.items), func(i int) bool { return c.rankAt(i) > rank })
		} else {
			to = max(from, sort.Search(len(c.items), func(i int) bool { return c.rankAt(i) >= rank }))
		}
	}
	switch size := a.number("first") + a.number("last"); {
	case size < 0 || size > maxPage:
		return 0, 0, &problem{kind: "EXCESSIVE_PAGINATION", message: fmt.Sprintf("Requesting %d records exceeds the limit of %d records.", size, maxPage)}
	case a.has("last"):
		return max(from, to-size), to, nil
	default:
		return from, min(to, from+size), nil
	}
}

func (c connection[T]) page(a args) value {
	from, to, refused := c.window(a)
	if refused != nil {
		return refused
	}
	return object{"Connection", fields{"totalCount": max(c.total, len(c.items))}, func(name string, _ args) value {
		if a.has("first") == a.has("last") {
			return &problem{kind: "MISSING_PAGINATION_BOUNDARIES", message: "You must provide either a `first` or a `last` value to paginate."}
		}
		switch name {
		case "nodes":
			return each(c.items[from:to], c.view)
		case "edges":
			edges := make([]value, 0, to-from)
			for i := from; i < to; i++ {
				f := fields{"cursor": c.cursor(i), "node": c.view(c.items[i])}
				if c.edge != nil {
					f = f.with(c.edge(c.items[i]))
				}
				edges = append(edges, object{typeName: "Edge", fields: f})
			}
			return edges
		case "pageInfo":
			info := fields{"hasPreviousPage": from > 0, "hasNextPage": to < len(c.items), "startCursor": nil, "endCursor": nil}
			if from < to {
				info["startCursor"], info["endCursor"] = c.cursor(from), c.cursor(to-1)
			}
			return object{typeName: "PageInfo", fields: info}
		}
		return unknownField{}
	}}
}
