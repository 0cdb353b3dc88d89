package main

// Finds the scaling resources in the root module and in all that it calls.

// eachModule visits the instances of modules that are `wanted`, and the calls that cannot be followed.
func (m *module) eachModule(
	wanted func(types nameSet) bool, visit func(*module), fail func(call *block, types nameSet, why *fault),
) {
	e := m.evaluator
	visit(m)
	for _, address := range m.configuration.calls {
		call := m.configuration.blocks[address]
		key := joinPath(m.downloadKey, call.labels[0])
		called := e.calledBy(m.configuration, call, key)
		if called == nil {
			if e.rules.mayHoldGroups(call.attributes["source"].constantText()) {
				// Only a count that is certain to be zero shows that nothing is lost.
				if x := m.expand(address); len(x.keys) > 0 || x.fault != nil || len(standInsOn(x.size)) > 0 {
					fail(call, nil, nil)
				}
			}
			continue
		}
		types := e.typesUnder(called, key)
		if !wanted(types) {
			continue
		}
		x := m.expand(address)
		if x.fault != nil {
			fail(call, types, x.fault)
		}
		x.types, e.sizes = types, append(e.sizes, x)
		for _, key := range x.keys {
			if inner := x.members[key].(*module); inner.configuration.fault != nil {
				fail(call, types, inner.configuration.fault)
			} else {
				inner.eachModule(wanted, visit, fail)
			}
		}
	}
}

func (e *evaluator) holdsRole(types nameSet, roles ...string) bool {
	for resourceType := range types {
		for _, role := range roles {
			if e.rules.roleOf(resourceType) == role {
				return true
			}
		}
	}
	return false
}

// scalingInstances are those of every type that has a role.
func (e *evaluator) scalingInstances() []*instance {
	var found []*instance
	visit := func(m *module) {
		for _, address := range m.configuration.resources {
			role := e.rules.roleOf(firstName(address))
			if role == "" {
				continue
			}
			x := m.expand(address)
			if x.fault != nil && (role == roleGroup || role == roleMember) {
				e.report.fail(x.fault)
			} else if x.fault != nil && role == roleReferring {
				e.report.skip(x.address, x.fault)
			}
			x.types, e.sizes = nameSet{firstName(address): true}, append(e.sizes, x)
			for _, key := range x.keys {
				found = append(found, x.members[key].(*instance))
			}
		}
	}
	wanted := func(types nameSet) bool {
		return types[""] || e.holdsRole(types, roleGroup, roleMember, roleReferenced, roleReferring)
	}
	e.root.eachModule(wanted, visit, func(call *block, types nameSet, why *fault) {
		name := "`module." + call.labels[0] + "`"
		switch {
		case why == nil:
			e.report.warn("download "+name, skippedWarning, call.place,
				name+" is not downloaded, so any scaling resources in it are left out",
				"run `terraform get` in the folder, which needs no cloud credentials")
		case e.holdsRole(types, roleGroup, roleMember) || why.Line > 0 && types[""] && why.place != call.place:
			e.report.fail(why)
		case types[""] || e.holdsRole(types, roleReferring):
			e.report.skip(name, why)
		}
	})
	return found
}

// otherTypes counts the resources that are not simulated. It is only for a list, so a `count` that
// fails counts as one, and a limit ends the counting.
func (e *evaluator) otherTypes() (counts map[string]int) {
	counts = map[string]int{}
	e.budget = budget{steps: stepsMax - stepsMax/10}
	defer func() {
		if thrown := recover(); thrown != nil {
			if _, isLimit := thrown.(*fault); !isLimit {
				panic(thrown)
			}
		}
	}()
	e.root.eachModule(func(nameSet) bool { return true }, func(m *module) {
		for _, address := range m.configuration.resources {
			if kind := firstName(address); e.rules.roleOf(kind) == "" {
				if x := m.expand(address); x.fault != nil {
					counts[kind]++
				} else if len(x.keys) > 0 {
					counts[kind] += len(x.keys)
				}
			}
		}
	}, func(*block, nameSet, *fault) {})
	return counts
}
