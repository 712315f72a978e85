#pragma once

#include "engine/memory/secrets.hpp"
#include "verbs/spec/verb.hpp"

namespace tapsight {

/// Redacts the secrets in every text of a reply or an error.
inline Result<Reply> masked(Result<Reply> reply, const Secrets& secrets) {
  if (reply) {
    reply->text = secrets.redact(reply->text);
    secrets.redact_answer(reply->data);
    return reply;
  }
  Error& error = reply.error();
  error.message = secrets.redact(error.message);
  error.hint = secrets.redact(error.hint);
  if (!error.data.empty()) {
    Json data = parse_json(error.data);
    secrets.redact_answer(data);
    error.data = json_line(data);
  }
  return reply;
}

}  // namespace tapsight
