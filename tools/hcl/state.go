package main

// A state as the prior side.

import (
	"encoding/json"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

type storedResource struct {
	identity
	values  map[string]cty.Value
	isRead  bool
	tainted bool
}

func (s *storedResource) isStored() bool                { return true }
func (s *storedResource) isTainted() bool               { return s.tainted }
func (s *storedResource) planned(name string) cty.Value { return orNull(s.values[name]) }
func (s *storedResource) known(name string) cty.Value   { return s.planned(name) }

func (s *storedResource) attribute(name string, _ hcl.Traverser) cty.Value {
	s.isRead = true
	return s.planned(name)
}

func (s *storedResource) certainRegion() string {
	text, _ := textOf(s.planned("region"))
	return text
}

func (s *storedResource) argumentNames() nameSet {
	names := nameSet{}
	for name := range s.values {
		names[name] = true
	}
	return names
}

type state struct {
	rules     *rules
	resources map[string]*storedResource
}

// storedEntry has the keys of a resource in either form of a state.
type storedEntry struct {
	Mode, Type, Name, Module string
	Instances                []storedEntry

	Index           any
	Values          json.RawMessage
	SensitiveValues map[string]json.RawMessage `json:"sensitive_values"`
	DeposedKey      string                     `json:"deposed_key"`
	Tainted         bool

	IndexKey            any `json:"index_key"`
	Attributes          json.RawMessage
	SensitiveAttributes [][]struct{ Value any } `json:"sensitive_attributes"`
	Deposed, Status     string
}

type storedModule struct {
	Address      string
	Resources    []storedEntry
	ChildModules []storedModule `json:"child_modules"`
}

func readState(file *stateFile, rules *rules) *state {
	var document struct {
		Version   int
		Resources []storedEntry
		Values    struct {
			RootModule storedModule `json:"root_module"`
		}
	}
	// What the decoder says may quote a secret.
	if json.Unmarshal([]byte(file.Text), &document) != nil || document.Version != 0 && document.Version != 4 {
		panic(faultAt(place{File: file.Name}, "this state cannot be read",
			"run `terraform show -json > state.json`, and give that file"))
	}
	s := &state{rules: rules, resources: map[string]*storedResource{}}
	for _, entry := range document.Resources {
		for _, each := range entry.Instances {
			each.Mode, each.Type, each.Name = entry.Mode, entry.Type, entry.Name
			each.Index, each.Values = each.IndexKey, each.Attributes
			s.add(entry.Module, each)
		}
	}
	for modules := []storedModule{document.Values.RootModule}; len(modules) > 0; {
		for _, entry := range modules[0].Resources {
			s.add(modules[0].Address, entry)
		}
		modules = append(modules[1:], modules[0].ChildModules...)
	}
	return s
}

func (s *state) add(module string, entry storedEntry) {
	var values ctyjson.SimpleJSONValue
	if entry.Deposed+entry.DeposedKey != "" || values.UnmarshalJSON(entry.Values) != nil {
		return
	}
	stored := &storedResource{
		identity: identity{Module: module, Mode: entry.Mode, Type: entry.Type, Name: entry.Name, Index: entry.Index},
		values:   membersOf(values.Value), tainted: entry.Tainted || entry.Status == "tainted"}
	stored.Address = joinPath(module, ruleKey(entry.Type, entry.Mode == "data")+"."+entry.Name)
	if entry.Index != nil {
		stored.Address += "[" + encode(entry.Index) + "]"
	}
	// A secret anywhere within an argument hides all of it.
	hide := func(name string) { stored.values[name] = orNull(stored.values[name]).Mark(sensitive) }
	for name, mask := range entry.SensitiveValues {
		if strings.Contains(string(mask), "true") {
			hide(name)
		}
	}
	for _, path := range entry.SensitiveAttributes {
		if len(path) > 0 {
			name, _ := path[0].Value.(string)
			hide(name)
		}
	}
	s.resources[stored.Address] = stored
}

func (s *state) find(address string) priorResource {
	if found := s.resources[address]; found != nil {
		return found
	}
	return nil
}

// describe must be called after the later side has been evaluated, to know which data sources it reads.
func (s *state) describe() []*description {
	var all []*description
	for _, address := range sortedKeys(s.resources) {
		stored := s.resources[address]
		isData := stored.Mode == "data"
		if isData && stored.isRead || !isData && s.rules.roleOf(stored.Type) != "" {
			all = append(all, &description{identity: stored.identity, resource: stored, values: stored.values})
		}
	}
	return all
}
