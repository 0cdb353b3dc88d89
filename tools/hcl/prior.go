package main

// What is there before the apply: another evaluation of Terraform files, or a state.

import (
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

type priorSide interface {
	// find returns nil if nothing has that address.
	find(address string) priorResource
	// describe returns the resources that the importer reads.
	describe() []*description
}

type priorResource interface {
	attributeSource
	argumentNames() nameSet
	planned(name string) cty.Value
	known(name string) cty.Value
	// isStored says whether it is from a state, and so has real values.
	isStored() bool
	// isTainted says whether a state marks it as damaged, as after a creation that timed out.
	isTainted() bool
	// certainRegion is empty if the region is a guess, or is no argument of this provider's resources.
	certainRegion() string
}

func (i *instance) isStored() bool  { return false }
func (i *instance) isTainted() bool { return false }

func (e *evaluator) find(address string) priorResource {
	found := e.madeUp[strings.TrimPrefix(address, madeUpPrefix)]
	if !strings.HasPrefix(address, madeUpPrefix) {
		found = e.root.find(address)
	}
	if found == nil {
		return nil
	}
	return found
}

// earlier is the resource at this address on the prior side, or the one that has moved here.
func (i *instance) earlier() priorResource {
	if e := i.evaluator; !i.hasSoughtOnce && e.prior != nil {
		i.hasSoughtOnce = true
		for _, address := range i.formerAddresses() {
			if i.before = e.prior.find(address); i.before != nil {
				break
			}
		}
		if before, isFolder := e.prior.(*evaluator); isFolder && i.before == nil && i.isData {
			i.before = i.sameLookupIn(before)
		}
	}
	return i.before
}

// sameLookupIn finds a data source that has only been renamed, which takes no `moved` block.
func (i *instance) sameLookupIn(before *evaluator) priorResource {
	folder := filepath.Join(before.disk.folder, relativePath(i.evaluator.disk.folder, i.module.configuration.folder))
	if before.configurations[folder] == nil {
		return nil
	}
	for _, address := range sortedKeys(before.configurations[folder].blocks) {
		if !isWithin(address, "data."+i.kind) || i.module.configuration.blocks[address] != nil {
			continue
		}
		other := before.root.find(joinPath(i.module.address, address+spellKey(i.key)))
		if other != nil && isSame(i.allConfigured(), other.allConfigured()) {
			return other
		}
	}
	return nil
}

func (i *instance) allConfigured() cty.Value {
	members := map[string]cty.Value{}
	for _, name := range sortedKeys(i.argumentNames()) {
		members[name] = i.configured(name)
	}
	return cty.ObjectVal(members)
}

// formerAddresses follows `moved` blocks backwards, and ends with the move that Terraform makes by
// itself when a block gains or loses its `count`.
func (i *instance) formerAddresses() []string {
	addresses := []string{i.address}
	for next := 0; next < len(addresses) && len(addresses) <= movesMax; next++ {
		for m := i.module; m != nil; m = m.parent {
			addresses = append(addresses, m.movedTo(addresses[next])...)
		}
	}
	if i.key.IsNull() {
		return append(addresses, i.address+"[0]")
	}
	return append(addresses, strings.TrimSuffix(i.address, "[0]"))
}

// movedTo returns what this module's `moved` blocks move to the address, alone or with what holds it.
func (m *module) movedTo(address string) (sources []string) {
	if len(m.configuration.moved) == 0 || m.parent != nil && !isWithin(address, m.address) {
		return nil
	}
	inner := strings.TrimPrefix(address[len(m.address):], ".")
	for end := len(inner); end > 0; end = strings.LastIndexAny(inner[:end], ".[") {
		for _, from := range m.configuration.moved[inner[:end]] {
			// A move from one instance says nothing of the instances of its target.
			if rest := inner[end:]; !strings.HasSuffix(from, "]") || !strings.HasPrefix(rest, "[") {
				sources = append(sources, joinPath(m.address, from)+rest)
			}
		}
	}
	return sources
}
