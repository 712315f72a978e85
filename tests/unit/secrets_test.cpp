#include <rapidcheck.h>

#include "base/base64.hpp"
#include "base/siphash.hpp"
#include "base/text.hpp"
#include "engine/memory/secrets.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

TEST(SipHash, GivesThePublishedValues) {
  const std::array<uint64_t, 2> key{0x0706050403020100, 0x0f0e0d0c0b0a0908};
  std::string bytes(15, ' ');
  std::iota(bytes.begin(), bytes.end(), '\0');
  EXPECT_EQ(siphash(key, bytes), 0xa129ca6149be45e5);
  EXPECT_EQ(siphash(key, ""), 0x726fdb47dd0e0e31);
}

TEST(Secrets, AreHiddenWhereverTheyStand) {
  EXPECT_TRUE(rc::check([] {
    const auto letters = rc::gen::container<std::string>(rc::gen::inRange('a', 'd'));
    const std::string secret = "pass1" + *letters;
    Secrets secrets;
    secrets.add(secret);
    RC_ASSERT(secrets.redact(*letters + secret + *letters + secret).find(secret) == std::string::npos);
    RC_ASSERT(secrets.redact("pas word") == "pas word");
  }));
}

TEST(Secrets, AShortWordIsHiddenOnlyWhereItStandsAlone) {
  Secrets secrets;
  secrets.add("test");
  EXPECT_EQ(secrets.redact("the latest test, pw=test&x"), "the latest ••••, pw=••••&x");
}

TEST(Secrets, AreHiddenInLayersOfEscapes) {
  EXPECT_TRUE(rc::check([] {
    std::string secret = "Zq";
    for (int parts = *rc::gen::inRange(2, 8); parts > 0; --parts) {
      secret += *rc::gen::element<std::string>("&", "<", "\"", "\\", "%41", "+", "a b", "é", "😀", "&amp;", "/", "7");
    }
    const std::vector<std::function<std::string(const std::string&)>> layers = {
        [](const std::string& text) { return percent_encoded(text, ""); },
        [](const std::string& text) { return markup_text(text); },
        [](const std::string& text) { return Json(text).dump(-1, ' ', true); }};
    std::string text = "before " + secret + " after";
    for (int count = *rc::gen::inRange(0, 4); count > 0; --count) {
      text = layers[*rc::gen::inRange<size_t>(0, layers.size())](text);
    }
    Secrets secrets;
    secrets.add(secret);
    const std::string hidden = secrets.redact(text);
    RC_ASSERT(hidden.find("Zq") == std::string::npos);
    RC_ASSERT(hidden.find("before") != std::string::npos && hidden.find("after") != std::string::npos);
  }));
}

TEST(Secrets, AreHiddenInBase64) {
  Secrets secrets;
  secrets.add("correct horse");
  for (const std::string user : {"al:", "ann:", "anna:"}) {
    EXPECT_THAT(secrets.redact(to_base64(user + "correct horse")), HasSubstr(bullets(16)));
  }
}

TEST(Secrets, AreHiddenAsJavaScriptAndTokensSpellThem) {
  Secrets secrets;
  secrets.add("Mötley5ecret");
  secrets.add("Url5ecret??\?>>>~~~");
  EXPECT_THAT(secrets.redact("dTpN9nRsZXk1ZWNyZXQ="), HasSubstr(bullets(14)));
  EXPECT_THAT(secrets.redact("M%F6tley5ecret"), Not(HasSubstr("ecret")));
  EXPECT_EQ(secrets.redact("VXJsNWVjcmV0Pz8_Pj4-fn5-"), bullets(24));
}

TEST(Secrets, AFieldThatWasAPasswordStaysOne) {
  Secrets secrets;
  Tree tree = blank_tree();
  tree.add({.role = Role::text_field, .label = "PIN", .value = bullets(3), .password = true}, 0);
  tree.add({.role = Role::text_field, .label = "Name", .value = "Ann"}, 0);
  secrets.track_password_fields(tree);
  tree.nodes[1].password = false;
  tree.nodes[1].value = "123";
  secrets.track_password_fields(tree);
  EXPECT_EQ(tree.nodes[1].value, bullets(3));
  EXPECT_EQ(tree.nodes[2].value, "Ann");
}

TEST(Secrets, AFieldThatReplacesAPasswordFieldIsOne) {
  Secrets secrets;
  Tree tree = blank_tree();
  tree.add({.role = Role::text_field, .label = "Old password", .value = bullets(3), .id = "old", .password = true}, 0);
  secrets.track_password_fields(tree);
  tree.nodes[1] = {.parent = 0, .role = Role::text_field, .label = "Old password", .value = "abc"};
  secrets.track_password_fields(tree);
  EXPECT_EQ(tree.nodes[1].value, bullets(3));
}

TEST(Secrets, KeysAndTokensAreKnownByTheirPlaceOrShape) {
  const Secrets secrets;
  EXPECT_EQ(secrets.redact("/reset/9f8e7d6c5b4a39281706f5e4?key=KEY123456789"), "/reset/[REDACTED]?key=[REDACTED]");
  EXPECT_EQ(secrets.redact("use ghp_abcdefghijklmnopqrstuvwxyz0123456789"), "use [REDACTED]");
  const std::string plain = "/reset/password?key=created_at&monkey=12345678 sk-folding-cube";
  EXPECT_EQ(secrets.redact(plain), plain);
}

}  // namespace
}  // namespace tapsight
