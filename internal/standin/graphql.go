package standin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// value is what a field resolves to: nil, an object, a list of values, a
// *problem, unknownField or a scalar. The zero time is null.
type value = any

type unknownField struct{}

// object is a GraphQL object. Fields that cost nothing are listed, and more, if set, resolves the rest.
type object struct {
	typeName string
	fields   fields
	more     func(name string, a args) value
}

type fields map[string]value

// node is what an id can name.
type node interface{ view(*call) value }

func (o object) resolve(name string, a args) value {
	if v, ok := o.fields[name]; ok {
		return v
	}
	switch {
	case name == "__typename":
		return o.typeName
	case o.more != nil:
		return o.more(name, a)
	}
	return unknownField{}
}

// is reports whether a fragment on the named type or interface applies.
func (o object) is(typeName string) bool {
	switch typeName {
	case "", o.typeName, "Node":
		return true
	case "Actor", "RepositoryOwner":
		return slices.Contains([]string{"User", "Organization", "Bot"}, o.typeName)
	case "GitObject":
		return slices.Contains([]string{"Commit", "Tree", "Blob", "Tag"}, o.typeName)
	case "Comment", "Labelable":
		return o.typeName == "PullRequest" || o.typeName == "IssueComment" && typeName == "Comment"
	}
	return false
}

// args are a field's arguments, or an input object.
type args map[string]value

func (a args) has(name string) bool { return a[name] != nil }

func (a args) text(name string) string {
	s, _ := a[name].(string)
	return s
}

func (a args) number(name string) int {
	if n, literal := a[name].(int64); literal {
		return int(n)
	}
	n, _ := a[name].(float64)
	return int(n)
}

func (a args) input(name string) args {
	m, _ := a[name].(map[string]value)
	return m
}

// list takes a single value as a list of one, as GraphQL does.
func (a args) list(name string) []value {
	if values, ok := a[name].([]value); ok || a[name] == nil {
		return values
	}
	return []value{a[name]}
}

func (a args) texts(name string) []string {
	return each(a.list(name), func(v value) string { return fmt.Sprint(v) })
}

func (a args) inputs(name string) []args {
	return each(a.list(name), func(v value) args { return args{name: v}.input(name) })
}

// admits reports whether a filter is absent or lists the option.
func (a args) admits(name, option string) bool {
	return !a.has(name) || slices.Contains(a.list(name), value(option))
}

type graphQLError struct {
	Type    string  `json:"type,omitempty"`
	Path    []value `json:"path,omitempty"`
	Message string  `json:"message"`
}

type graphQLReply struct {
	Data   json.RawMessage `json:"data,omitempty"`
	Errors []graphQLError  `json:"errors,omitempty"`
}

// rejected is the answer to a request that is not run at all.
func rejected(kind, message string) reply {
	return served(graphQLReply{Errors: []graphQLError{{Type: kind, Message: message}}})
}

// operation is one run of a document.
type operation struct {
	*ast.OperationDefinition
	fragments ast.FragmentDefinitionList
	variables args
	flaw      error // why the document is not valid
	out       bytes.Buffer
	path      []value
	errors    []graphQLError
}

func (h *Hub) describeGraphQL(c *call) {
	op := &operation{variables: args{}}
	c.operation, c.request.Write = op, false
	if op.flaw = h.prepare(op, &c.request); op.flaw != nil {
		return
	}
	c.request.Operation, c.request.Write = op.Name, op.Operation == ast.Mutation
	c.request.Fields = each(op.collect(c.root(), op.SelectionSet, nil, 0), func(f ast.Field) string { return f.Name })
}

func (h *Hub) prepare(op *operation, r *Request) error {
	var body struct {
		Query, OperationName string
		Variables            args
	}
	if err := json.Unmarshal([]byte(r.Body), &body); err != nil {
		return fmt.Errorf("problems parsing JSON: %w", err)
	}
	r.Document = body.Query
	document, cached := h.documents.Get(body.Query)
	if !cached {
		var err error
		if document, err = parser.ParseQuery(&ast.Source{Input: body.Query}); err != nil {
			return err
		}
		h.documents.Add(body.Query, document)
	}
	op.OperationDefinition, op.fragments = document.Operations.ForName(body.OperationName), document.Fragments
	if op.OperationDefinition == nil {
		return fmt.Errorf("no operation named %q", body.OperationName)
	}
	for _, v := range op.VariableDefinitions {
		given := body.Variables[v.Variable]
		if given == nil {
			given = op.evaluate(v.DefaultValue)
		}
		if given == nil && v.Type.NonNull {
			return fmt.Errorf("variable $%s of type %s was provided invalid value", v.Variable, v.Type)
		}
		op.variables[v.Variable] = given
	}
	return op.flaw
}

func (c *call) root() object {
	if c.operation.Operation == ast.Mutation {
		return object{typeName: "Mutation", more: c.mutate}
	}
	return object{typeName: "Query", more: c.query}
}

func (c *call) graphQL() reply {
	op := c.operation
	if c.installation == nil && c.user == nil {
		return unauthorized("This endpoint requires you to be authenticated.").reply()
	}
	if op.flaw == nil {
		op.write(c.root(), op.SelectionSet)
	}
	if op.flaw != nil {
		c.hub.noteUnserved(op.flaw.Error())
		return rejected("", op.flaw.Error())
	}
	return served(graphQLReply{op.out.Bytes(), op.errors})
}

func (op *operation) reject(format string, args ...any) {
	op.flaw = cmp.Or(op.flaw, fmt.Errorf(format, args...))
}

func (op *operation) evaluate(v *ast.Value) value {
	if v == nil {
		return nil
	}
	if _, declared := op.variables[v.Raw]; v.Kind == ast.Variable && !declared {
		op.reject("variable $%s is used but not declared", v.Raw)
	}
	result, err := v.Value(op.variables)
	op.flaw = cmp.Or(op.flaw, err)
	return result
}

func (op *operation) arguments(list ast.ArgumentList) args {
	if len(list) == 0 {
		return nil
	}
	a := args{}
	for _, argument := range list {
		a[argument.Name] = op.evaluate(argument.Value)
	}
	return a
}

func (op *operation) skips(directives ast.DirectiveList) bool {
	return slices.ContainsFunc(directives, func(d *ast.Directive) bool {
		on := op.arguments(d.Arguments)["if"] == true
		return d.Name == "skip" && on || d.Name == "include" && !on
	})
}

// collect flattens fragments, and merges the fields that share a name in the reply.
func (op *operation) collect(o object, set ast.SelectionSet, into []ast.Field, depth int) []ast.Field {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if op.skips(s.Directives) {
				continue
			}
			if i := slices.IndexFunc(into, func(f ast.Field) bool { return f.Alias == s.Alias }); i >= 0 {
				into[i].SelectionSet = slices.Concat(into[i].SelectionSet, s.SelectionSet)
			} else {
				into = append(into, *s)
			}
		case *ast.InlineFragment:
			if o.is(s.TypeCondition) && !op.skips(s.Directives) {
				into = op.collect(o, s.SelectionSet, into, depth)
			}
		case *ast.FragmentSpread:
			fragment := op.fragments.ForName(s.Name)
			if fragment == nil || depth >= len(op.fragments) {
				op.reject("fragment %s is not defined, or contains itself", s.Name)
			} else if o.is(fragment.TypeCondition) && !op.skips(s.Directives) {
				into = op.collect(o, fragment.SelectionSet, into, depth+1)
			}
		}
	}
	return into
}

const maxDepth = 100

func (op *operation) write(v value, set ast.SelectionSet) {
	switch v := v.(type) {
	case object:
		op.writeObject(v, set)
	case []value:
		op.out.WriteByte('[')
		for i, item := range v {
			op.out.WriteString(choose(i > 0, ",", ""))
			op.writeAt(i, item, set)
		}
		op.out.WriteByte(']')
	case *problem:
		op.errors = append(op.errors, graphQLError{v.kind, slices.Clone(op.path), v.message})
		op.out.WriteString("null")
	case time.Time:
		op.out.Write(encode(stamp(v)))
	default:
		op.out.Write(encode(v))
	}
}

func (op *operation) writeAt(step, v value, set ast.SelectionSet) {
	op.path = append(op.path, step)
	op.write(v, set)
	op.path = op.path[:len(op.path)-1]
}

func (op *operation) writeObject(o object, set ast.SelectionSet) {
	if len(set) == 0 || len(op.path) > maxDepth {
		op.reject("a field of type %s has no selections, or is nested too deeply", o.typeName)
	}
	op.out.WriteByte('{')
	for i, f := range op.collect(o, set, nil, 0) {
		a := op.arguments(f.Arguments)
		if op.flaw != nil {
			return
		}
		v := o.resolve(f.Name, a)
		if _, unknown := v.(unknownField); unknown {
			op.reject("field '%s' doesn't exist on type '%s'", f.Name, o.typeName)
		}
		op.out.WriteString(choose(i > 0, `,"`, `"`) + f.Alias + `":`)
		op.writeAt(f.Alias, v, f.SelectionSet)
	}
	op.out.WriteByte('}')
}

// with returns the fields and some more.
func (f fields) with(more fields) fields {
	maps.Copy(f, more)
	return f
}
