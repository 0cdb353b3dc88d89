#pragma once

// Each reader as a function of arbitrary bytes. Refusing them is fine; anything else that is thrown
// is a bug. None of them reads a file.

#include <string_view>

namespace fleetsim {

/// Loads it and, if it is valid, plays its first few thousand events.
void feed_scenario(std::string_view bytes);
/// As a metric and as a condition, in a run with a fault, a refresh and pods.
void feed_expression(std::string_view bytes);
/// The first line holds the series' options, and the rest is the file. That is also tried as a
/// trace of jobs and as a catalogue.
void feed_series(std::string_view bytes);
/// As each kind of recurrence, and as an alarm's window.
void feed_cron(std::string_view bytes);
/// Translates it, then goes on as for a scenario, on both sides of a plan.
void feed_import(std::string_view bytes);
/// As Kubernetes manifests, whose pods then run on a node pool.
void feed_manifests(std::string_view bytes);

}  // namespace fleetsim
