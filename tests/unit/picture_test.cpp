#include <rapidcheck.h>

#include "picture/codecs.hpp"
#include "picture/tokens.hpp"
#include "trees.hpp"

namespace tapsight {
namespace {

TEST(Pictures, ResamplingAveragesWhatAPixelCovers) {
  Image image({3, 1});
  image.at(2, 0) = {90, 180, 255};
  const Image smaller = resample(image, image.bounds(), {2, 1});
  EXPECT_THAT(smaller.pixels, ElementsAre(Colour{0, 0, 0}, Colour{60, 120, 170}));
}

TEST(Pictures, ADamagedFileIsReadOrRefused) {
  Image image({20, 10});
  fill(image, {5, 2, 8, 30}, {200, 10, 10});
  EXPECT_EQ(decode_image(*encode_image(image, ImageFormat::png))->pixels, image.pixels);
  EXPECT_TRUE(rc::check([&] {
    std::string bytes = *encode_image(image, *rc::gen::element(ImageFormat::png, ImageFormat::jpeg));
    bytes[*rc::gen::inRange<size_t>(0, bytes.size())] = *rc::gen::arbitrary<char>();
    const Result<Image> read = decode_image(bytes.substr(0, *rc::gen::inRange<size_t>(1, bytes.size() * 2)));
    const bool sound = read ? !read->pixels.empty() : read.error().code == Code::bad_input;
    RC_ASSERT(sound);
  }));
}

TEST(Pictures, TokensAreCountedAfterShrinking) {
  EXPECT_EQ(image_tokens({411, 914}, k_claude_pricing), 495);
  EXPECT_EQ(image_tokens({1080, 2400}, k_claude_pricing), 1456);
  EXPECT_LE(image_tokens({5000, 5000}, k_claude_pricing), 1600);
}

}  // namespace
}  // namespace tapsight
