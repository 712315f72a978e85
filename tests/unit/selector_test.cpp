#include <gmock/gmock.h>

#include "dumps/android.hpp"
#include "screen/query/selector.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

std::vector<std::string> selected_ids(const char* selector) {
  pugi::xml_document document;
  document.load_string(R"(<hierarchy><node class="FrameLayout" bounds="[0,0][400,800]">
    <node class="TextView" resource-id="shop:id/title" text="Pay" bounds="[0,0][400,50]"/>
    <node class="LinearLayout" resource-id="shop:id/row" content-desc="Total" bounds="[0,100][400,200]">
      <node class="TextView" resource-id="shop:id/total" text="Total" bounds="[0,100][100,200]"/>
      <node class="Button" resource-id="shop:id/pay" text="PAY" clickable="true" bounds="[200,100][400,200]"/>
    </node>
    <node class="Button" resource-id="shop:id/away" text="Pay" clickable="true" bounds="[0,900][400,950]"/>
  </node></hierarchy>)");
  Tree tree = read_android_xml(document.document_element());
  tree.screen = {0, 0, 400, 800};
  const Screen screen = screen_of(std::move(tree));
  std::vector<std::string> ids;
  for (const int node : select_nodes(screen, parse_json(selector))) {
    ids.push_back(screen.tree.nodes[node].id);
  }
  return ids;
}

TEST(Selector, ChoosesAsMaestroDoes) {
  using testing::ElementsAre;
  EXPECT_THAT(selected_ids(R"("pay")"), ElementsAre("pay", "title"));
  EXPECT_THAT(selected_ids(R"({"text": "pay", "index": 0})"), ElementsAre("title"));
  EXPECT_THAT(selected_ids(R"("Total")"), ElementsAre("total"));
  EXPECT_THAT(selected_ids(R"({"id": "shop:id/t.*"})"), ElementsAre("title", "total"));
  EXPECT_THAT(selected_ids(R"({"containsChild": "Total", "width": 398, "tolerance": 2, "below": {"id": "title"}})"),
              ElementsAre("row"));
  EXPECT_THAT(selected_ids(R"({"traits": "square"})"), ElementsAre("total"));
  EXPECT_THAT(selected_ids(R"({"text": ".+", "leftOf": {"id": "pay"}, "childOf": {"id": "row"}})"),
              ElementsAre("total"));
  EXPECT_THAT(selected_ids(R"("Pa")"), ElementsAre());
}

TEST(Selector, APatternMayBePlainText) {
  EXPECT_TRUE(matches_whole("Total (net", "total (NET"));
  EXPECT_TRUE(matches_whole("$5.00", "$5.00"));
  EXPECT_TRUE(matches_whole("one two", "One\ntwo"));
  EXPECT_TRUE(matches_whole("caf\\u00e9.*", "CAFÉ au lait"));
  EXPECT_FALSE(matches_whole("$5.00", "$5.001"));
}

}  // namespace
}  // namespace tapsight
