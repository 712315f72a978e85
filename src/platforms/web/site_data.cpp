#include "platforms/web/site_data.hpp"

#include <re2/re2.h>

#include "base/text.hpp"
#include "device/request_guard.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_site_data_bytes = size_t{128} << 20U;
constexpr int k_max_site_data_depth = 500;

/// The browser ends if it gets a message of 100 MB, so storage travels in parts of this many characters.
constexpr size_t k_storage_part_length = size_t{2} << 20U;
constexpr Millis k_storage_timeout = 60s;

Result<Json> ask_browser(const PageTools& page, std::string_view method, Json params, std::string_view action) {
  CdpReply reply = page.cdp.call("", method, std::move(params));
  return reply.ok() ? Result<Json>(std::move(reply.result)) : cdp_failure(reply, action);
}

Result<Json> storage_tool(const PageTools& page, std::string_view tool, const Json& request = Json::object()) {
  return page.run_tool(tool, {}, request, false, k_storage_timeout);
}

Result<Json> all_cookies(const PageTools& page) {
  return member(TRY(ask_browser(page, "Storage.getCookies", Json::object(), "read the cookies")), "cookies");
}

/// The JSON text that the tool `exportStorage` has left in the page.
Result<std::string> receive_storage(const PageTools& page) {
  std::string text;
  while (true) {
    const std::string part = text_at(TRY(storage_tool(page, "takePart", {{"length", k_storage_part_length}})), "part");
    if (part.empty()) {
      return text;
    }
    text += part;
  }
}

Result<> send_storage(const PageTools& page, std::string_view text) {
  while (!text.empty() && !page.cancel.raised()) {
    const size_t length = character_offset(text, k_storage_part_length);
    TRY(storage_tool(page, "addPart", {{"part", text.substr(0, length)}}));
    text.remove_prefix(length);
  }
  return text.empty() ? Result<>() : fail(Code::cancelled, "cancelled");
}

Json settable_cookies(const Json& saved) {
  Json cookies = Json::array();
  for (Json cookie : saved) {
    if (cookie.is_object() && flag_at(cookie, "session")) {
      cookie.erase("expires");
    }
    cookies.push_back(std::move(cookie));
  }
  return cookies;
}

Result<> replace_cookies(const PageTools& page, const Json& saved) {
  TRY(ask_browser(page, "Storage.clearCookies", Json::object(), "clear the cookies"));
  TRY(ask_browser(page, "Storage.setCookies", {{"cookies", settable_cookies(saved)}}, "set the cookies"));
  return {};
}

/// A server that renews a session's cookie no longer takes the old one.
void keep_renewed_cookies(Json& saved, const Json& current) {
  for (Json& cookie : saved) {
    const auto renewed = std::ranges::find_if(current, [&](const Json& other) {
      return flag_at(other, "httpOnly") && !text_at(other, "value").empty() &&
             std::ranges::all_of(std::array{"name", "domain", "path"},
                                 [&](const char* key) { return member(other, key) == member(cookie, key); });
    });
    if (renewed != current.end()) {
      cookie = *renewed;
    }
  }
}

/// Opens an empty page at the address, with no request to its server or service worker.
Result<> open_blank_page_at(const PageTools& page, const std::string& address) {
  const std::string session = TRY(page.tabs.replace(page.cancel))->session;
  std::vector<Mock> mocks = page.tabs.mocks().all();
  page.tabs.set_mocks({{.pattern = "*", .status = 200, .body = "<!doctype html><body>"}});
  page.cdp.post(session, "Network.setBypassServiceWorker", {{"bypass", true}});
  const Result<Reading> opened =
      page.navigate(address).and_then([&] { return page.reader.read({}, false, after(2s), {}, page.cancel); });
  page.cdp.post(session, "Network.setBypassServiceWorker", {{"bypass", false}});
  page.tabs.set_mocks(std::move(mocks));
  // A database cannot be replaced while a worker has it open.
  for (const char* method : {"ServiceWorker.enable", "ServiceWorker.stopAllWorkers", "ServiceWorker.disable"}) {
    page.cdp.call(session, method);
  }
  return opened.map([](const Reading& /*blank*/) {});
}

Result<> import_site(const PageTools& page, const Json& site) {
  TRY(send_storage(page, json_line(member(site, "storage"))));
  TRY(storage_tool(page, "importStorage"));
  return replace_cookies(page, member(site, "cookies"));
}

/// Makes the data that is in place final. A copy that stays in the browser is ignored from then on.
void discard_site_backup(const PageTools& page, const Path& backup) {
  remove_path(backup);
  std::ignore = storage_tool(page, "dropStorageBackup");
}

}  // namespace

Result<SavedData> save_site_data(const PageTools& page, const Path& folder) {
  const Json site = TRY(storage_tool(page, "exportStorage", {{"maxLength", k_max_site_data_bytes}}));
  const Failure too_large = fail(Code::unsupported, "the site's data takes more than 128 MB as text",
                                 "save a checkpoint with less data in it");
  if (flag_at(site, "isTooLarge")) {
    return too_large;
  }
  if (const std::string problem = text_at(site, "cannotHold"); !problem.empty()) {
    return fail(Code::unsupported, "a checkpoint cannot hold " + escape(cut(problem, 300)) + ", so none was saved",
                "if the site can do without that value, delete it with tapsight web eval, and save again");
  }
  const Json cookies = TRY(all_cookies(page));
  const std::string storage = TRY(receive_storage(page));
  const std::string text = fmt::format(R"({{"cookies":{},"storage":{}}})", json_line(cookies), storage);
  if (text.size() > k_max_site_data_bytes) {
    return too_large;
  }
  if (storage.empty() || number_at(site, "length") > static_cast<double>(storage.size())) {
    return fail(Code::moving, "the page was left while its data was read", "save the checkpoint again");
  }
  TRY(write_file(folder / "site.json", text));
  return SavedData{
      text_at(site, "address"),
      fmt::format("{} cookie{}, {}", cookies.size(), cookies.size() == 1 ? "" : "s", escape(text_at(site, "summary"))),
      "other origins' storage, caches and service workers"};
}

Result<> load_site_data(const PageTools& page, const std::string& address, const Path& folder, const Path& backup) {
  Json site =
      parse_shallow_json(TRY(read_text_file(folder / "site.json", k_max_site_data_bytes)), k_max_site_data_depth);
  if (!member(site, "cookies").is_array() || !member(site, "storage").is_object()) {
    return fail(Code::bad_input, display_path(folder / "site.json") + " is damaged", "save the checkpoint again");
  }
  // Session storage belongs to the tab, which is about to be replaced.
  Json old = page.run_tool("exportSession", {}, {{"address", address}}, false).value_or(Json::object());
  old["cookies"] = TRY(all_cookies(page));
  old["id"] = std::to_string(Clock::now().time_since_epoch().count());
  TRY(write_file(backup, json_line(old)));
  TRY(open_blank_page_at(page, address));
  TRY(storage_tool(page, "backUpStorage", {{"id", old["id"]}}));
  if (std::error_code ignored; std::filesystem::exists(folder / k_keep_sessions_file, ignored)) {
    keep_renewed_cookies(site["cookies"], TRY(all_cookies(page)));
  }
  if (const Result<> loaded = import_site(page, site); !loaded) {  // `assertion_failed` means that the tool threw.
    return loaded.error().code == Code::assertion_failed
               ? fail(Code::bad_input, "the checkpoint could not be loaded: " + loaded.error().message,
                      "save the checkpoint again")
               : loaded;
  }
  discard_site_backup(page, backup);
  return {};
}

Result<> roll_back_site_data(const PageTools& page, const std::string& address, const Path& backup) {
  if (std::error_code ignored; !std::filesystem::exists(backup, ignored)) {
    return {};
  }
  const Json old = parse_json(TRY(read_file(backup, k_max_site_data_bytes)));
  const Result<> opened = open_blank_page_at(page, address);
  // A page that cannot be opened, such as a file that has gone, has not had its storage replaced.
  const bool is_untouched = !opened && opened.error().code == Code::open_failed;
  if (!is_untouched) {
    TRY(Result<>(opened));
    TRY(storage_tool(page, "rollBackStorage", {{"id", member(old, "id")}, {"session", member(old, "session")}}));
  }
  TRY(replace_cookies(page, member(old, "cookies")));
  discard_site_backup(page, backup);
  std::ignore = page.step_history(0);
  return {};
}

void save_session_cookies(Cdp& cdp, const Path& profiles) {
  const CdpReply reply = cdp.call("", "Storage.getCookies", Json::object(), {after(2s)});
  if (member(reply.result, "cookies").empty()) {
    remove_path(profiles / "cookies.json");
  } else {
    std::ignore = write_file(profiles / "cookies.json", json_line(member(reply.result, "cookies")));
  }
}

void restore_session_cookies(Cdp& cdp, const Path& profiles) {
  if (const Result<std::string> saved = read_file(profiles / "cookies.json", k_max_site_data_bytes)) {
    cdp.call("", "Storage.setCookies", {{"cookies", settable_cookies(parse_json(*saved))}});
    remove_path(profiles / "cookies.json");
  }
}

Result<> clear_site_data(const PageTools& page, const std::string& address) {
  const std::string session = TRY(page.tabs.replace(page.cancel))->session;
  std::string origin = "file://";
  RE2::PartialMatch(address, R"(^(https?://[^/?#]+))", &origin);
  RE2::Replace(&origin, "//.*@", "//");
  TRY(ask_browser(page, "Storage.clearCookies", Json::object(), "clear the cookies"));
  return page.cdp.call(session, "Storage.clearDataForOrigin", {{"origin", origin}, {"storageTypes", "all"}})
      .check("clear the site's data");
}

}  // namespace tapsight
