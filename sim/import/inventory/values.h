#pragma once

// Reading other tools' JSON, where one name has several spellings and little can be relied on.

#include <optional>
#include <span>
#include <string>

#include "sim/input/document/document.h"
#include "sim/input/document/spelling.h"

namespace fleetsim::import {

/// `max_size`, `maxSize` and `MaxSize` are the same name.
bool same_name(std::string_view a, std::string_view b);
bool is_among(std::string_view name, const input::Names& names);

/// The value at a path such as "change.after", under any spelling; null if there is none.
const input::Node& value_at(const input::Node& object, std::string_view path);
/// The same, moved out of a large document rather than copied.
input::Node take_at(input::Node& object, std::string_view path);
/// Like `value_at`, but the path may also lead through blocks, which Terraform writes as lists of
/// one. Returns null if there is no such argument.
input::Node* find_argument(input::Node& object, std::string_view path);
const input::Node* find_argument(const input::Node& object, std::string_view path);
/// The value at such a path, or its first entry if it is a list; null if there is none.
const input::Node& block_at(const input::Node& object, std::string_view path);
void erase_values(input::Node& object, const input::Names& names);

/// The text is empty unless the value is text or a number.
std::string text_at(const input::Node& object, std::string_view path);
/// The number may be quoted.
std::optional<double> number_in(const input::Node& value);
std::optional<double> number_at(const input::Node& object, std::string_view path);
/// Whether the text there is that word, in any letter case.
bool is_word_at(const input::Node& object, std::string_view path, std::string_view word);
bool is_true_at(const input::Node& object, std::string_view path);
std::optional<Duration> time_at(const input::Node& object, std::string_view path);

/// A list's entries. An API that also speaks XML may wrap a list in an object with one key, or
/// write a single entry without its list.
std::span<const input::Node> entries_of(const input::Node& value);
std::span<const input::Node> entries_at(const input::Node& object, std::string_view path);

/// Stands for a value that is known only after apply.
input::Node unknown_value();
/// Hides a value. It looks like null to everything but `id_in`.
input::Node sensitive_value(input::Node value);
bool is_unknown(const input::Node& value);
bool is_sensitive(const input::Node& value);
inline bool is_withheld(const input::Node& value) {
  return is_unknown(value) || is_sensitive(value);
}
/// Whether it is withheld, or anything within it is.
bool withholds(const input::Node& value);
/// An id, even a sensitive one: look things up by it, and never print it.
std::string id_in(const input::Node& value);

/// Whether it is null, "", [] or {}. A withheld value is not unset.
bool is_unset(const input::Node& value);
/// Whether it is 0 or false, quoted or not. A state also holds these for what is unset.
bool is_zero(const input::Node& value);

/// The number or, if it is none, the value itself, for the scenario's reader to object to.
input::Node number_or_itself(const input::Node& value);

/// The object under that key, which is added if need be.
input::Node& section(input::Node& parent, std::string_view key);
/// Adds to the list under that key, which is added if need be.
void append_to(input::Node& parent, std::string_view key, input::Node entry);

}  // namespace fleetsim::import
