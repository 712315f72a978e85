#include "platforms/web/site_data.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace tapsight {
namespace {

constexpr size_t k_max_site_data_bytes = size_t{128} << 20U;
constexpr int k_max_site_data_depth = 500;

Result<Json> ask_browser(const PageTools& page, std::string_view method, Json params, std::string_view action) {
  CdpReply reply = page.cdp.call("", method, std::move(params));
  return reply.ok() ? Result<Json>(std::move(reply.result)) : cdp_failure(reply, action);
}

Result<Json> export_site(const PageTools& page) {
  Json site = TRY(page.run_tool("exportStorage", {}, Json::object(), false));
  site["cookies"] = member(TRY(ask_browser(page, "Storage.getCookies", Json::object(), "read the cookies")), "cookies");
  return site;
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

Result<> import_site(const PageTools& page, const Json& site) {
  const Json cookies = settable_cookies(member(site, "cookies"));
  TRY(page.run_tool("importStorage", {}, {{"storage", member(site, "storage")}}, false));
  TRY(ask_browser(page, "Storage.clearCookies", Json::object(), "clear the cookies"));
  TRY(ask_browser(page, "Storage.setCookies", {{"cookies", cookies}}, "set the cookies"));
  return {};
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
  return opened.map([](const Reading& /*blank*/) {});
}

}  // namespace

Result<SavedData> save_site_data(const PageTools& page, const Path& folder) {
  Json site = TRY(export_site(page));
  SavedData saved{text_at(site, "address"),
                  fmt::format("{} cookie{}, {}", site["cookies"].size(), site["cookies"].size() == 1 ? "" : "s",
                              escape(text_at(site, "summary"))),
                  "other origins' storage, caches and service workers"};
  if (const std::string lost = text_at(site, "lost"); !lost.empty()) {
    saved.left_out += ", and these values: " + escape(cut(lost, 200));
  }
  const std::string text = json_line({{"cookies", site["cookies"]}, {"storage", member(site, "storage")}});
  if (text.size() > k_max_site_data_bytes) {
    return fail(Code::unsupported, "the site keeps more than 128 MB", "save a checkpoint with less data in it");
  }
  return write_file(folder / "site.json", text).map([&] { return saved; });
}

Result<> load_site_data(const PageTools& page, const std::string& address, const Path& folder) {
  const Json site =
      parse_shallow_json(TRY(read_text_file(folder / "site.json", k_max_site_data_bytes)), k_max_site_data_depth);
  if (!member(site, "cookies").is_array() || !member(site, "storage").is_object()) {
    return fail(Code::bad_input, display_path(folder / "site.json") + " is damaged", "save the checkpoint again");
  }
  // Session storage belongs to the tab, which is about to be replaced.
  Json tab_data = page.run_tool("exportStorage", {}, {{"onlyTab", address}}, false).value_or(Json());
  TRY(open_blank_page_at(page, address));
  Json backup = TRY(export_site(page));
  backup["storage"]["session"] = member(member(tab_data, "storage"), "session");
  Result<> loaded = import_site(page, site);
  if (const Cancel never; !loaded) {
    TRY(import_site({page.cdp, page.tabs, page.reader, page.requests, page.tab_order, never}, backup));
    std::ignore = page.step_history(0);
    loaded = fail(Code::bad_input,
                  "the checkpoint could not be loaded, and the site's data is as it was: " + loaded.error().message,
                  "save the checkpoint again");
  }
  return loaded;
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
