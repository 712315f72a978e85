#include "base/base64.hpp"
#include "base/os/own_files.hpp"
#include "base/text.hpp"
#include "engine/act/aim.hpp"
#include "picture/codecs.hpp"
#include "picture/compare.hpp"
#include "picture/marks.hpp"
#include "picture/tokens.hpp"
#include "verbs/common/acting.hpp"
#include "verbs/common/outputs.hpp"
#include "verbs/common/targets.hpp"

namespace tapsight {
namespace {

/// Some model APIs refuse a conversation that holds an image with a longer edge.
constexpr int k_max_safe_edge = 2000;
constexpr size_t k_max_listed_regions = 8;

/// The part that runs in the daemon: returns the raw picture, and what is needed to crop and mark it.
Result<Work> plan_screenshot(Arguments& arguments) {
  const std::optional<Target> target = TRY(take_optional_target(arguments));
  if (target) {
    TRY(arguments.refuse({"--region"}, "together with a target"));
  }
  const std::optional<Rect> region = TRY(read_region(arguments));
  const AnswerOptions options = read_answer_options(arguments);
  return [target, region, options, marks = arguments.has("--marks"),
          full_size = arguments.has("--full")](Session& session) -> Result<Reply> {
    View view = TRY(session.look({.max_wait = options.wait ? options.max_wait : 0ms, .for_screenshot = true}));
    Rect part = region.value_or(view.screen.tree.screen);
    if (target) {
      Found found =
          TRY(aim(session, *target,
                  {.may_be_disabled = true, .refine = [](const Screen&, const Entry& entry) { return entry; }}));
      part = found.place().visible;
      view = std::move(found.view);
    }
    const Screen& screen = view.screen;
    part = Rect::from_edges(std::floor(part.x), std::floor(part.y), std::ceil(part.right()), std::ceil(part.bottom()))
               .intersect(screen.tree.screen);
    if (part.empty()) {
      return fail(Code::usage, "the region is empty, or outside the screen", "tapsight ui --frames");
    }
    Reply reply{unsettled_lines(view),
                {{"screen", screen.tree.screen},
                 {"part", part},
                 {"settled", options.wait && view.unsettled.empty()},
                 {"marks", Json::array()}}};
    reply.text.erase(0, 1);
    if (marks) {
      session.memory().identities.assign_refs(view.screen, {});
      session.edit_record().add_screen(view.screen, printed_entries(view.screen, {.budget = 0}), false);
    }
    for (const Entry& entry : screen.entries) {
      if (marks && entry.ref != 0 && screen.visible(entry)) {
        reply.data["marks"].push_back({entry.ref, screen.place(entry).visible});
      }
    }
    reply.data["png"] = to_base64(TRY(session.device().capture(full_size, session.cancel())));
    return reply;
  };
}

/// A part of the screen as an image.
struct Shot {
  Rect part;
  double scale = 1;  ///< Image pixels per screen unit.
  Image image;

  Rect in_pixels(const Rect& box) const {
    return {(box.x - part.x) * scale, (box.y - part.y) * scale, box.width * scale, box.height * scale};
  }
  Rect in_units(const Rect& box) const {
    return {part.x + box.x / scale, part.y + box.y / scale, box.width / scale, box.height / scale};
  }
};

Result<Shot> crop_and_scale(const Json& capture, bool full_size) {
  const Image whole = TRY(decode_image(from_base64(text_at(capture, "png"))));
  const Rect part = capture.at("part");
  const double pixels_per_unit = whole.size.width / capture.at("screen").get<Rect>().width;
  const double scale = full_size ? pixels_per_unit : std::min(1.0, k_max_safe_edge / std::max(part.width, part.height));
  const Size size{std::max(1, rounded(part.width * scale)), std::max(1, rounded(part.height * scale))};
  return Shot{part, scale,
              resample(whole,
                       {part.x * pixels_per_unit, part.y * pixels_per_unit, part.width * pixels_per_unit,
                        part.height * pixels_per_unit},
                       size)};
}

Result<> save_image(const Path& path, const Image& image) {
  const ImageFormat format = extension_of(path) == ".png" ? ImageFormat::png : ImageFormat::jpeg;
  return write_file(path, TRY(encode_image(image, format)));
}

Reply describe_shot(const Shot& shot, const Path& path, bool cropped) {
  const Size size = shot.image.size;
  const int tokens = image_tokens(size, k_claude_pricing);
  Reply reply{fmt::format("{} {}x{}, about {} tokens", display_path(path), size.width, size.height, tokens),
              {{"path", path},
               {"width", size.width},
               {"height", size.height},
               {"tokens", tokens},
               {"scale", shot.scale},
               {"offset", rounded_json(shot.part.origin())}}};
  if (shot.scale != 1) {
    reply.text += fmt::format("\n{:.3g} pixels to a unit: divide by that to get a point", shot.scale);
  }
  if (cropped) {
    reply.text +=
        fmt::format("\ncropped at {},{}: add that to get a point", rounded(shot.part.x), rounded(shot.part.y));
  }
  if (std::max(size.width, size.height) > k_max_safe_edge) {
    reply.text +=
        fmt::format("\nover {} pixels, which some model APIs refuse; this one is for people", k_max_safe_edge);
  }
  return reply;
}

struct ReferenceImage {
  Image image;
  ImageFormat format;
};

Result<ReferenceImage> read_reference(const Path& path) {
  const std::string bytes = TRY(read_file(path, size_t{64} << 20U));
  Result<Image> image = decode_image(bytes);
  if (!image) {
    return fail(Code::bad_input, fmt::format("cannot read {}: {}", display_path(path), image.error().message),
                image.error().hint);
  }
  return ReferenceImage{*std::move(image), format_of(bytes).value_or(ImageFormat::png)};
}

Path difference_path(const Path& path) {
  return path.parent_path() / (path.stem().string() + "-diff" + path.extension().string());
}

Result<> add_comparison(Reply& reply, const Shot& shot, const ReferenceImage& reference, const Path& path) {
  if (reference.image.size != shot.image.size) {
    return fail(Code::bad_input,
                fmt::format("the picture to compare with is {}x{}, and this one is {}x{}", reference.image.size.width,
                            reference.image.size.height, shot.image.size.width, shot.image.size.height),
                "take both with the same target, and with or without --full");
  }
  // Compress the new picture the same way, so that an unchanged screen gives the same pixels.
  const bool lossy = reference.format == ImageFormat::jpeg;
  const Image current = lossy ? TRY(decode_image(TRY(encode_image(shot.image, ImageFormat::jpeg)))) : shot.image;
  const ImageDifference difference = compare_images(reference.image, current, lossy ? 16 : 4);
  reply.data.update({{"differs", difference.share}, {"regions", Json::array()}});
  if (difference.regions.empty()) {
    reply.text += "\nno difference";
    return {};
  }
  const Path diff_path = difference_path(path);
  TRY(save_image(diff_path, difference.picture));
  reply.data["diffPath"] = diff_path;
  reply.text += fmt::format("\n{:.2f}% differs, at", std::max(0.01, difference.share * 100));
  for (const Rect& region :
       std::span(difference.regions).first(std::min(difference.regions.size(), k_max_listed_regions))) {
    const Rect box = shot.in_units(region);
    reply.text += " " + frame_text(box);
    reply.data["regions"].push_back(rounded_json(box));
  }
  if (difference.regions.size() > k_max_listed_regions) {
    reply.text += fmt::format(" and {} smaller regions", difference.regions.size() - k_max_listed_regions);
  }
  reply.text += "\nshown in red in " + display_path(diff_path);
  return {};
}

Result<Reply> run_screenshot(Arguments& arguments, Host& host) {
  const bool full_size = arguments.has("--full");
  TRY(plan_verb(arguments));
  const bool piped = arguments.text("--output") == "-";
  Path path = "-.png";
  if (piped) {
    TRY(arguments.refuse({"--compare"}, "to standard output"));
  } else {
    path = TRY(output_path(arguments, host, "shot", split(full_size ? ".png .jpg .jpeg" : ".jpg .png .jpeg", ' ')));
  }
  std::optional<ReferenceImage> reference;
  if (std::error_code ignored; arguments.has("--compare")) {
    if (std::filesystem::equivalent(path, arguments.text("--compare"), ignored)) {
      return arguments.misuse("--output would overwrite the picture to compare with");
    }
    if (std::filesystem::equivalent(difference_path(path), arguments.text("--compare"), ignored)) {
      return arguments.misuse("the picture of the difference would overwrite the picture to compare with");
    }
    TRY(check_replaceable(difference_path(path)));
    reference = TRY(read_reference(arguments.text("--compare")));
  } else {
    TRY(arguments.refuse({"--max-diff"}, "without --compare"));
  }
  const Reply capture = TRY(host.on_device(arguments));
  Shot shot = TRY(crop_and_scale(capture.data, full_size));
  Reply reply = describe_shot(shot, path, capture.data.at("part") != capture.data.at("screen"));
  if (reference) {
    TRY(add_comparison(reply, shot, *reference, path));
  }
  std::vector<Mark> marks;
  for (const Json& mark : capture.data.at("marks")) {
    if (const Rect box = mark.at(1); box.overlaps(shot.part)) {
      marks.push_back({mark.at(0), shot.in_pixels(box)});
    }
  }
  draw_marks(shot.image, marks, std::max(1, rounded(shot.scale)));
  if (piped) {
    TRY(expect_pipe(host, "a PNG file", "redirect it, or give --output a file"));
    TRY(write_output(TRY(encode_image(shot.image, ImageFormat::png))));
    return Reply{"", {{"width", shot.image.size.width}, {"height", shot.image.size.height}}, true};
  }
  TRY(save_image(path, shot.image));
  append_line(reply.text, capture.text);
  for (const char* key : {"settled", "notices"}) {
    if (capture.data.contains(key)) {
      reply.data[key] = capture.data.at(key);
    }
  }
  // Nobody reads a flow's answers, so there a difference fails by default.
  if ((arguments.has("--max-diff") || arguments.is_flow_step) && !member(reply.data, "regions").empty() &&
      number_at(reply.data, "differs") * 100 >= arguments.number("--max-diff")) {
    return Failure(Error{Code::assertion_failed, "the picture differs\n" + reply.text,
                         "if the change is intended, take the earlier picture again, or raise --max-diff", Sent::no,
                         json_line(reply.data)});
  }
  return reply;
}

const RegisterVerb screenshot_verb([] {
  return Verb{
      .name = "screenshot",
      .family = Family::see,
      .help_order = 4,
      .words = {{"[TARGET]", Type::target}},
      .summary = "Save a picture, for questions about how something looks",
      .details =
          "It waits for the screen to be idle and prints the file's path. One pixel is one unit, so a place in the "
          "picture can be\ntapped as it is. With a TARGET it is cropped, and costs far fewer tokens.",
      .examples = {"screenshot @7", "screenshot --compare before.jpg"},
      .options = joined({{{"--output", "PATH", "A .jpg or .png file, a folder, or - for a PNG on standard output"},
                          {"--region", "X,Y,WxH", "Crop to this part of the screen"},
                          {"--marks", "", "Draw each ref on it"},
                          {"--compare", "FILE", "Say how much differs from an earlier picture, and where"},
                          number_option("--max-diff", "PERCENT",
                                        "Exit 1 if this much differs; in a flow, the default is any", {0, 0, 100}),
                          {"--full", "", "A PNG in the device's own pixels"}},
                         waiting_options(),
                         target_options()}),
      .traits = {Trait::own_mcp_tool, Trait::reads_step_output},
      .plan = plan_screenshot,
      .run_in_client = run_screenshot};
});

}  // namespace
}  // namespace tapsight
