// The trees follow the layouts in React Native 0.89's source. No device has produced them.

#include "engine/look/dev_overlays.hpp"

#include "drawn_app.hpp"
#include "dumps/dump.hpp"
#include "engine/memory/journal.hpp"
#include "platforms/android/adb/reverse.hpp"

namespace tapsight {
namespace {

std::string overlay_lines(Tree tree) {
  Identities identities;
  std::string lines;
  for (const DevOverlay& overlay : find_dev_overlays(identified(std::move(tree), identities))) {
    append_line(lines, overlay.line);
  }
  return lines;
}

/// iOS lists each accessible view, and nothing inside it.
Tree column_of(const std::vector<std::string>& labels) {
  Tree tree = blank_tree();
  for (const std::string& label : labels) {
    tree.add({.role = label == "Dismiss" ? Role::button : Role::text,
              .frame = {0, 60.0 * tree.size(), 400, 48},
              .label = label},
             0);
  }
  return tree;
}

class UnderReactNative : public DrawnApp {
 protected:
  void draw_banner() {
    phone().draw = [this] {
      button({0, 740, 200, 50}, "Home");
      if (m_has_banner) {
        add(Role::group, {10, 727, 380, 48}, "2, Key is missing", [] {});
        phone().children([&] {
          text({22, 740, 20, 20}, "2");
          text({50, 740, 300, 20}, "Key is missing");
          add(Role::group, {358, 741, 20, 20}, "", [this] { m_has_banner = false; });
        });
      }
    };
  }

 private:
  bool m_has_banner = true;
};

TEST_F(UnderReactNative, ABannerIsNamedOnceAndItsCommandDismissesIt) {
  draw_banner();
  const std::vector<Notice> notices = notices_in(reply_to("ui").data);
  ASSERT_EQ(notices.size(), 1);
  const std::vector<std::string> words = split(notices[0].text, ' ');
  const std::string& ref = words[words.size() - 3];
  EXPECT_EQ(notices[0].text, "React Native's banner: Key is missing; tap " + ref + " dismisses it");
  EXPECT_TRUE(notices_in(reply_to("ui").data).empty());
  ok("tap " + ref);
  EXPECT_THAT(ok("ui"), Not(HasSubstr("Key is missing")));
}

TEST(DevOverlays, ABannerWithNoListedCloseButtonGivesItsPoint) {
  const auto with_banner = [](const Rect& frame, const std::string& label) {
    Tree tree = blank_tree();
    tree.add({.role = Role::button, .frame = frame, .label = label}, 0);
    return overlay_lines(std::move(tree));
  };
  EXPECT_EQ(with_banner({10, 700, 380, 48}, "!, Open debugger to view warnings."),
            "React Native's banner: Open debugger to view warnings.; tap 368,724 dismisses it");
  EXPECT_EQ(with_banner({0, 700, 400, 48}, "2, Baker Street"), "");
  EXPECT_EQ(with_banner({10, 700, 380, 48}, "Baker Street"), "");
}

TEST(DevOverlays, LogBoxGivesItsMessageFileAndLine) {
  EXPECT_EQ(overlay_lines(column_of({"Log 1 of 2", "Render Error", "No card", "Source", "Cart.tsx (12:9)", "Dismiss"})),
            "React Native's red box, Render Error: No card at Cart.tsx:12; tap @1 dismisses it");
  EXPECT_EQ(overlay_lines(column_of({"Failed to compile", "Syntax Error", "Unexpected token", "App.js (3:1)",
                                     "This error cannot be dismissed."})),
            "React Native's red box, Syntax Error: Unexpected token at App.js:3; it stays until the code is fixed");
  EXPECT_EQ(overlay_lines(column_of({"Syntax Error", "Check your formula", "Dismiss"})), "");
}

TEST(DevOverlays, AndroidsNativeRedBoxIsKnownByItsIds) {
  const Result<Tree> tree = parse_dump(R"xml(<hierarchy rotation="0">
    <node class="android.widget.LinearLayout" package="com.shop" bounds="[0,0][400,800]">
      <node class="android.widget.ListView" resource-id="com.shop:id/rn_redbox_stack" bounds="[0,0][400,700]">
        <node class="android.widget.TextView" resource-id="com.shop:id/catalyst_redbox_title" text="Unable to load script."
              bounds="[0,0][400,100]"/>
        <node class="android.widget.LinearLayout" bounds="[0,100][400,160]">
          <node class="android.widget.TextView" resource-id="com.shop:id/rn_frame_method" text="start" bounds="[0,100][400,130]"/>
          <node class="android.widget.TextView" resource-id="com.shop:id/rn_frame_file" text="index.js:4:2" bounds="[0,130][400,160]"/>
        </node>
      </node>
      <node class="android.widget.Button" resource-id="com.shop:id/rn_redbox_dismiss_button" text="DISMISS&#10;(ESC)"
            clickable="true" enabled="true" bounds="[0,700][200,800]"/>
    </node></hierarchy>)xml");
  ASSERT_TRUE(tree);
  EXPECT_THAT(
      overlay_lines(*tree),
      testing::MatchesRegex("React Native's red box: Unable to load script. at index.js:4; tap @. dismisses it"));
}

TEST(DevServers, AnErrorKeepsItsPathWithinTheProject) {
  EXPECT_EQ(error_summary("No card\n    at pay (app/(tabs)/index.tsx:2:9)", 1), "No card at app/(tabs)/index.tsx:2:9");
  EXPECT_EQ(error_summary("Unexpected token\n    at src/App.jsx:3", 1), "Unexpected token at src/App.jsx:3");
  EXPECT_EQ(error_summary("No card\n    at pay (http://shop.test/js/a.js:2:9)", 1), "No card at a.js:2:9");
  EXPECT_EQ(error_summary("No card\n\tat com.shop.Cart.pay(Cart.kt:7)", 1), "No card at Cart.kt:7");
}

TEST(DevServers, OnlyALocalAddressHasAPortToReverse) {
  EXPECT_THAT(local_ports("exp://127.0.0.1:8081/--/cart"), ElementsAre(8081));
  EXPECT_THAT(local_ports("exp+shop://expo-development-client/?url=http%3A%2F%2Flocalhost%3A8082"), ElementsAre(8082));
  for (const char* link :
       {"http://localhost.shop.test:80/", "http://10.0.2.2:3000", "http://localhost:99999", "com.shop"}) {
    EXPECT_THAT(local_ports(link), ElementsAre()) << link;
  }
}

}  // namespace
}  // namespace tapsight
