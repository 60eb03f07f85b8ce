// Constant expressions, with C's operators and precedence.
#pragma once

#include "base/constant.hpp"
#include "isa/assembler/scope.hpp"

namespace hdcsim {

// What the operators and functions compute. Each rejects its token for the wrong kind of value.
std::int64_t as_integer(const Value& value, const Token& at);
double as_real(const Value& value, const Token& at);
Value apply_unary(const Token& symbol, const Value& a);
Value apply_binary(const Token& symbol, const Value& a, const Value& b);
Value apply_function(const Token& name, const std::vector<Value>& arguments);

Value parse_expression(Cursor& cursor, Scope& scope);

/// An expression that must be an integer in [least, most].
std::int64_t parse_integer(Cursor& cursor, Scope& scope, std::int64_t least = INT64_MIN,
                           std::int64_t most = INT64_MAX);
std::string parse_string(Cursor& cursor, Scope& scope);

/// A scope that holds `constants`, `true`, `false`, `inf` and `nan`.
Scope scope_with(const Constants& constants);

/// Evaluates an expression that stands alone, as in a workload file.
Constant evaluate(const std::string& text, const Constants& constants, const Location& location);

}  // namespace hdcsim
