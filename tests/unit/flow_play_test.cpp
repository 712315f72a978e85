#include <pugixml.hpp>

#include "drawn_app.hpp"
#include "flow_host.hpp"
#include "flows/results.hpp"
#include "picture/codecs.hpp"

namespace tapsight {
namespace {

TEST_F(FlowOnList, PlaysBlocksAndSubflowsInBothFormats) {
  write("parts/pick.flow", "# tapsight flow 1\ntap \"Contact ${N}\"");
  EXPECT_EQ(play("a.flow",
                 "# tapsight flow 2\nrepeat 2\n  include parts/pick.flow N=1\nend\nsleep 1ms\noptional tap Missing\n"
                 "if assert Missing\n  tap 'Contact 2'\nelse\n  tap 'Contact 3'\nend\n"
                 "if not platform ios\n  tap 'Contact 4'\nend\nif not assert 'Contact 0'\n  tap 'Contact 5'\nend"),
            k_flow_passed);
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 1", "Contact 1", "Contact 3", "Contact 4"));
}

TEST_F(FlowOnList, StopsAtTheFailedStepAndSaysWhetherInputWasSent) {
  write("part.flow", "assert Missing\ntap 'Contact 2'");
  const Result<Reply> unsent = run({"run", write("a.flow", "assert 'Contact 1'\ndiff\ninclude part.flow")});
  EXPECT_THAT(text_of(unsent), HasSubstr("assertion_failed: 0 of 1 passed\npart.flow:1: assert Missing (in a.flow)\n"));
  EXPECT_EQ(unsent.error().sent, Sent::no);
  const Json flow = parse_json(unsent.error().data)["flows"][0];
  EXPECT_EQ(Json({flow["line"], flow["lineIn"], flow["stepsExecuted"]}), Json({1, path("part.flow"), 2}));
  EXPECT_EQ(run({"run", write("a.flow", "tap 'Contact 1'\ninclude part.flow")}).error().sent, Sent::yes);
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 1"));
}

TEST_F(FlowOnForm, RetriesABlockUntilItPassesOrTheCountIsUsedUp) {
  EXPECT_EQ(play("a.flow", "retry 5\n  tap +\n  assert 4\nend"), k_flow_passed);
  EXPECT_EQ(phone().guests, 4);
  EXPECT_THAT(play("a.flow", "retry 1\n  tap +\n  assert 99\nend"), HasSubstr("a.flow:3: assert 99"));
  EXPECT_EQ(phone().guests, 6);
}

TEST_F(FlowOnList, NeverToleratesACrashOrALostDevice) {
  for (const Code code : {Code::app_crashed, Code::device_unavailable}) {
    stub("assert", fail(code, "it broke"));
    for (const char* text : {"optional assert A", "retry 3\nassert A\nend", "if assert A\nui\nend"}) {
      EXPECT_EQ(run({"run", write("a.flow", text)}).error().code, code) << text;
    }
  }
  EXPECT_EQ(std::ranges::count(bench().commands, "assert A"), 6);
}

TEST_F(FlowOnList, RepeatsAStaleTapOnlyIfItsErrorIsTransient) {
  for (const bool transient : {true, false}) {
    stub("tap", as_transient(fail(Code::stale_ref, "it changed"), transient));
    play("a.flow", "tap A");
    EXPECT_EQ(std::ranges::count(bench().commands, "tap A"), transient ? 2 : 1);
  }
}

/// An app with a Save button, whose Archive button may raise a dialog that has a Save button too.
class FlowWithDialog : public FlowsOn<DrawnPhone> {
 protected:
  FlowWithDialog() {
    phone().draw = [this] {
      phone().add(Role::button, {10, 100, 100, 40}, "Archive", [this] { m_is_open = m_asks; });
      if (!m_is_open) {
        phone().add(Role::button, {10, 160, 100, 40}, "Save", [] {});
        return;
      }
      phone().add(Role::dialog, {20, 300, 360, 200}).occludes = true;
      phone().children([this] {
        phone().add(Role::text, {40, 320, 300, 40}, "Overwrite the archive?");
        phone().add(Role::button, {40, 420, 100, 40}, "Save", [this] { m_is_open = false; });
      });
    };
  }

  void set_asks(bool asks) { m_asks = asks; }

  std::string record() {
    EXPECT_TRUE(run({"tap", "Archive"}));
    EXPECT_TRUE(run({"tap", "Save"}));
    phone().pressed.clear();
    return text_of(run({"history"}));
  }

 private:
  bool m_asks = false;
  bool m_is_open = false;
};

TEST_F(FlowWithDialog, AStepThatWasRecordedOutsideADialogStaysOutOfOne) {
  const std::string flow = record();
  set_asks(true);
  EXPECT_THAT(play("a.flow", flow), HasSubstr(R"(would now act in one: "Overwrite the archive?")"));
  EXPECT_THAT(play("a.flow", "# dialogs are marked\nbutton enter"), HasSubstr("would now act in one"));
  EXPECT_THAT(phone().pressed, ElementsAre("Archive"));
  EXPECT_EQ(play("a.flow", "# dialogs are marked\noptional tap Save"), k_flow_passed);
  EXPECT_THAT(phone().pressed, ElementsAre("Archive", "Save"));
}

TEST_F(FlowWithDialog, ARecordedOrAHandWrittenAnswerIsPlayed) {
  set_asks(true);
  const std::string flow = record();
  EXPECT_THAT(flow, testing::EndsWith("tap Archive\ntap Save  # in dialog"));
  EXPECT_EQ(play("a.flow", flow), k_flow_passed);
  EXPECT_EQ(play("a.flow", "tap Archive\ntap Save"), k_flow_passed);
}

TEST_F(FlowOnList, FailsOnAnErrorPageThatNoCheckAccepts) {
  stub("open", Reply{.data = {{"httpStatus", 500}}, .sent = Sent::yes});
  EXPECT_EQ(play("a.flow", "open about:blank\nui"),
            "assertion_failed: 0 of 1 passed\na.flow\n  the flow ends on an HTTP 500 error page");
  EXPECT_EQ(play("a.flow", "open about:blank\nassert 'Contact 1'"), k_flow_passed);
  EXPECT_EQ(play("a.flow", "open about:blank\ntap 'Contact 1'"), k_flow_passed);
}

TEST_F(FlowOnList, RestoresTheSettingsThatItChangedEvenAfterACancel) {
  int restored = 0;
  stub("begin-flow", Reply{.data = {{"output", "locale=de-DE"}}});
  bench().stubs["end-flow"] = [&](const Arguments&) {
    ++restored;
    return Reply{.data = {{"output", nullptr}}};
  };
  stub({"conditions"});
  EXPECT_EQ(run({"run", write("a.flow", "conditions")})->data["flows"][0]["inForce"], "locale=de-DE");
  EXPECT_EQ(bench().shown.back(), "     in force from before: locale=de-DE");
  EXPECT_EQ(restored, 0);
  bench().stubs["conditions"] = [&](const Arguments&) {
    cancel().raise();
    return Reply();
  };
  EXPECT_THAT(play("a.flow", "conditions appearance=dark\ntap 'Contact 1'"),
              HasSubstr("cancelled: 0 of 1 passed\na.flow:2"));
  EXPECT_EQ(restored, 1);
  EXPECT_THAT(phone().tapped, ElementsAre());
}

TEST_F(FlowOnList, StopsEachTemporaryDeviceAfterItsFlow) {
  for (const char* name : {"flows/a.flow", "flows/b.flow", "flows/deeper/c.flow"}) {
    write(name, "sleep 50ms");
  }
  EXPECT_EQ(text_of(run({"run", path("flows"), "--jobs", "2"})), "3 of 3 passed");
  EXPECT_THAT(bench().commands, ElementsAre("daemon stop", "daemon stop", "daemon stop"));
}

TEST_F(FlowOnList, RetriesAGridSessionOnlyAfterATransientError) {
  const Lines grid = {"--grid", "http://grid.invalid", "--caps", write("caps.json", R"({"browserName": "chrome"})")};
  int starts = 0;
  bench().stubs["session start"] = [&](const Arguments&) -> Result<Reply> {
    ++starts;
    return as_transient(fail(Code::no_device, "no node is free"), starts == 1);
  };
  EXPECT_EQ(play("a.flow", "tap 'Contact 1'", grid), "no_device: 0 of 1 passed\na.flow\n  no node is free");
  EXPECT_EQ(starts, 2);
  stub({"session start"});
  EXPECT_EQ(play("a.flow", "tap 'Contact 1'", grid), k_flow_passed);
  EXPECT_THAT(phone().tapped, ElementsAre("Contact 1"));
}

TEST_F(FlowOnList, LeavesALostDevicesFlowsToTheOthers) {
  const auto lost_or_fine = [](const Arguments& command) -> Result<Reply> {
    if (command.text("--device") == "emulator-5554") {
      return fail(Code::no_device, "it is gone");
    }
    return Reply();
  };
  bench().stubs = {{"ui", lost_or_fine}, {"app-state", lost_or_fine}};
  const std::string flow = write("a.flow", "ui\nsleep 300ms");
  EXPECT_THAT(text_of(run({"run", flow, flow, flow, "--device", "emulator-5554", "--device", "web"})),
              HasSubstr("no_device: 2 of 3 passed"));
}

TEST_F(FlowOnForm, KeepsPasswordsOutOfItsReports) {
  phone().question = "hunter2";
  const std::string text =
      play("a.flow", "find ${API_TOKEN} --or Plan\nfill Amount hunter2 --secret\nfill Missing swordfish\ntype skipped1",
           {"--var", "API_TOKEN=letmein", "--junit", path("a.xml"), "--report", path("out")});
  EXPECT_THAT(text, HasSubstr("a.flow:3: fill Missing •••\n"));
  for (const char* secret : {"hunter2", "swordfish", "skipped1", "letmein"}) {
    EXPECT_THAT(text + read("a.xml") + read("out/index.html"), Not(HasSubstr(secret)));
  }
  EXPECT_THAT(read("a.xml"), HasSubstr("$ fill Amount ••• --secret"));
}

class PhoneWithBlankPicture : public IdlePhone {
 public:
  Result<std::string> capture(bool /*full*/, const Cancel& /*cancel*/) override { return m_png; }

 private:
  std::string m_png = encode_image(Image({100, 200}), ImageFormat::png).value();
};
using FlowWithPictures = FlowsOn<PhoneWithBlankPicture>;

TEST_F(FlowWithPictures, ComparesItsScreensWithTheSavedOnes) {
  const Lines against = {"--against", path("screens"), "--watch", "150ms"};
  const std::string flow = "tap 'Contact 1'\nassert 'Contact 1'\ntap 'Contact 2'";
  EXPECT_EQ(play("a.flow", flow, against), "bad_input: there is no screens/a.screens");
  write("screens/a.screens", "# tapsight screens 1\n<<<<<<< HEAD\nignore \"Ad\"");
  write("screens/a.pictures/3.jpg", "from a longer flow");
  EXPECT_EQ(play("a.flow", flow, {"--save-screens", path("screens"), "--watch", "1ms"}), k_flow_passed);
  EXPECT_THAT(read("screens/a.screens"), HasSubstr("\nignore \"Ad\"\n"));
  EXPECT_EQ(format_of(read("screens/a.pictures/2.jpg")), ImageFormat::jpeg);
  EXPECT_FALSE(std::filesystem::exists(path("screens/a.pictures/3.jpg")));
  EXPECT_EQ(play("a.flow", flow, against), k_flow_passed);
  EXPECT_EQ(play("a.flow", "tap 'Contact 1'\ntap 'Contact 3'", against),
            "assertion_failed: 0 of 1 passed\na.flow\n  line 2: tap 'Contact 3'\n    ! step 2 has no saved screen\n"
            "    ! the flow now ends before 1 of its saved screens");
  phone().names[4] = "Renamed";
  const std::string changed = play("a.flow", flow, against);
  EXPECT_THAT(changed, testing::ContainsRegex("line 1: tap 'Contact 1'\n    ~ .*\"Renamed\".*, was .*\"Contact 4\""));
  EXPECT_THAT(changed, Not(HasSubstr("line 3")));
}

TEST_F(FlowOnList, ReportsEachSweptFaultOnce) {
  const Json fault = {{"rule", "clipped"}, {"label", "Save"}, {"detail", "cut"}};
  stub("check", Failure(Error{.code = Code::assertion_failed, .data = json_line({{"faults", {fault}}})}));
  EXPECT_EQ(play("a.flow", "tap 'Contact 1'\ntap 'Contact 2'", {"--sweep"}),
            "assertion_failed: 0 of 1 passed\na.flow\n  line 1: tap 'Contact 1'\n    ! fault " + fault_line(fault));
  EXPECT_EQ(std::ranges::count(bench().commands, "check --sweep"), 2);
  stub("check", fail(Code::unsupported, "it has no conditions"));
  EXPECT_EQ(play("a.flow", "tap 'Contact 1'", {"--sweep"}),
            "unsupported: 0 of 1 passed\na.flow\n  it has no conditions");
}

TEST_F(FlowOnForm, BatchPrintsOneDifferenceAndStopsAtAFailure) {
  ASSERT_TRUE(run({"ui"}));
  const Reply done = run({"batch", "tap +", "sleep 1ms", "tap +"}).value();
  EXPECT_THAT(done.text, testing::StartsWith("ran 3 steps\n"));
  EXPECT_THAT(done.text, HasSubstr("\"3\""));
  const Error failed = run({"batch", "tap +", "tap Missing", "tap +"}).error();
  EXPECT_THAT(failed.message, HasSubstr("\nstep 1 ran, and no later one\n"));
  EXPECT_EQ(std::pair(failed.sent, phone().guests), std::pair(Sent::yes, 4));
  EXPECT_EQ(run({"batch", "assert Guests", "tap Missing"}).error().sent, Sent::no);
}

std::vector<FlowRun> sample_flow_runs() {
  const StepResult passed{{1, "tap <b>", {}, "b.flow"}, "+ \"New\"\n- \"Old\"", 20ms, "jpeg"};
  const StepResult failed{.step = {2, "assert A", {}, "b.flow"},
                          .error = Error{Code::not_found, "no \"A\"\x01\xFF\nsecond line", "look again"},
                          .last_screen = "\"]]>\""};
  return {{.file = "a.flow", .device = "web", .time = 1500ms},
          {.file = "b.flow",
           .device = "web",
           .results = {passed, failed},
           .skipped = {{3, "tap C", {}, "sub/c.flow"}},
           .error = failed.error},
          {.file = "<c>.flow", .device = "wda", .error = Error{Code::no_device, "it is gone"}}};
}

TEST(FlowReports, JunitTellsFailuresFromErrorsAndEscapesText) {
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(junit_report(sample_flow_runs()).c_str()));
  const pugi::xml_node suite = document.child("testsuites").child("testsuite");
  for (const auto& [name, value] : {std::pair{"tests", "3"}, {"failures", "1"}, {"errors", "1"}, {"time", "1.500"}}) {
    EXPECT_STREQ(suite.attribute(name).value(), value);
    EXPECT_STREQ(suite.parent().attribute(name).value(), value);
  }
  const pugi::xml_node test = suite.find_child_by_attribute("name", "b.flow");
  EXPECT_STREQ(test.child("failure").attribute("message").value(), "no \"A\"\uFFFD\uFFFD");
  EXPECT_STREQ(test.child_value("failure"),
               "b.flow:2: assert A\nno \"A\"\uFFFD\uFFFD\nsecond line\nhint: look again\n\n\"]]>\"");
  EXPECT_STREQ(test.child_value("system-out"), "on web\n$ tap <b>\n+ \"New\"\n- \"Old\"\n$ assert A\n");
  EXPECT_STREQ(suite.find_child_by_attribute("name", "<c>.flow").child("error").attribute("type").value(), "no_device");
}

TEST(FlowReports, HtmlPutsFailuresFirstAndCollapsesTheRest) {
  const std::string html = html_report(sample_flow_runs());
  for (const char* part :
       {"<h1>1 of 3 flows passed</h1>", ", on wda, web,", "<a href=#flow-2>b.flow:2: assert A</a>",
        "<details id=flow-1>", "<details id=flow-2 open>", "<summary>1 step passed</summary>",
        "<summary>1 step not run</summary>", "<code>tap &#60;b&#62;</code>", "<span class=added>+ &#34;New&#34;</span>",
        "<span class=line>c.flow:3</span>", "base64,anBlZw==", "<pre class=fault>it is gone</pre>"}) {
    EXPECT_THAT(html, HasSubstr(part));
  }
  EXPECT_LT(html.find("id=flow-3"), html.find("id=flow-1"));
}

TEST(FlowReports, PrintFifteenFindingsForEachStep) {
  const FlowRun run{.results = {{.step = {7, "tap A"}, .findings = std::vector<std::string>(17, "x")}}};
  const std::vector<std::string> lines = split(run.findings_text(), '\n');
  EXPECT_EQ(lines.size(), 17U);
  EXPECT_EQ(lines.back(), "    … 2 more: use --report or --json");
  EXPECT_EQ(runs_json({run})["flows"][0]["findings"].size(), 17U);
}

}  // namespace
}  // namespace tapsight
