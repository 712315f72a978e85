#include "picture/codecs.hpp"
#include "base/os/own_files.hpp"

#include <spng.h>
#include <turbojpeg.h>

#include <cstdlib>
#include <memory>

namespace tapsight {
namespace {

using JpegHandle = std::unique_ptr<void, decltype(&tjDestroy)>;
using PngHandle = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

const unsigned char* unsigned_bytes(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

PngHandle png_reader(std::string_view bytes) {
  PngHandle reader(spng_ctx_new(0), &spng_ctx_free);
  spng_set_png_buffer(reader.get(), bytes.data(), bytes.size());
  return reader;
}

Failure bad_image(std::string problem) {
  return fail(Code::bad_input, std::move(problem), "use a picture that tapsight screenshot wrote");
}

Result<std::string> encode_jpeg(const Image& image, int quality) {
  const JpegHandle writer(tjInitCompress(), &tjDestroy);
  // No chroma subsampling, since screens have thin coloured text.
  unsigned long length = tjBufSize(image.size.width, image.size.height, TJSAMP_444);
  std::string bytes(length, '\0');
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  if (tjCompress2(writer.get(), image.pixels[0].data(), image.size.width, 0, image.size.height, TJPF_RGB, &out, &length,
                  TJSAMP_444, quality, TJFLAG_NOREALLOC) != 0) {
    return fail(Code::system_error, fmt::format("cannot make a JPEG: {}", tjGetErrorStr2(writer.get())));
  }
  bytes.resize(length);
  // A comment segment, after the start marker and the JFIF header.
  constexpr size_t k_header_bytes = 20;
  return bytes.insert(k_header_bytes,
                      fmt::format("\xFF\xFE{}{}{}", '\0', static_cast<char>(k_written_by.size() + 2), k_written_by));
}

Result<std::string> encode_png(const Image& image) {
  const PngHandle writer(spng_ctx_new(SPNG_CTX_ENCODER), &spng_ctx_free);
  spng_ihdr header{.width = static_cast<uint32_t>(image.size.width),
                   .height = static_cast<uint32_t>(image.size.height),
                   .bit_depth = 8,
                   .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
  spng_set_option(writer.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(writer.get(), &header);
  std::string comment(k_written_by);
  spng_text text{.keyword = "Comment", .type = SPNG_TEXT, .length = comment.size(), .text = comment.data()};
  spng_set_text(writer.get(), &text, 1);
  int error = spng_encode_image(writer.get(), image.pixels.data(), image.pixels.size() * sizeof(Colour), SPNG_FMT_PNG,
                                SPNG_ENCODE_FINALIZE);
  size_t length = 0;
  const std::unique_ptr<void, decltype(&std::free)> bytes(
      error == 0 ? spng_get_png_buffer(writer.get(), &length, &error) : nullptr, &std::free);
  if (!bytes) {
    return fail(Code::system_error, fmt::format("cannot make a PNG: {}", spng_strerror(error)));
  }
  return std::string(static_cast<const char*>(bytes.get()), length);
}

}  // namespace

std::optional<ImageFormat> format_of(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) {
    return ImageFormat::png;
  }
  return bytes.starts_with("\xFF\xD8") ? std::optional(ImageFormat::jpeg) : std::nullopt;
}

std::optional<Size> size_of(std::string_view bytes) {
  Size size;
  if (spng_ihdr header{};
      format_of(bytes) == ImageFormat::png && spng_get_ihdr(png_reader(bytes).get(), &header) == 0) {
    size = {static_cast<int>(header.width), static_cast<int>(header.height)};
  } else if (format_of(bytes) == ImageFormat::jpeg) {
    int unused = 0;
    tjDecompressHeader3(JpegHandle(tjInitDecompress(), &tjDestroy).get(), unsigned_bytes(bytes), bytes.size(),
                        &size.width, &size.height, &unused, &unused);
  }
  return size.width > 0 && size.height > 0 ? std::optional(size) : std::nullopt;
}

Result<Image> decode_image(std::string_view bytes) {
  const std::optional<Size> size = size_of(bytes);
  if (!size) {
    return bad_image(format_of(bytes) ? "it is damaged or cut off" : "it is not a PNG or a JPEG");
  }
  if (int64_t{size->width} * size->height > k_max_pixels) {
    return bad_image(fmt::format("it has more than the limit of {} million pixels", k_max_pixels / 1'000'000));
  }
  Image image(*size);
  const int error = format_of(bytes) == ImageFormat::png
                        ? spng_decode_image(png_reader(bytes).get(), image.pixels.data(),
                                            image.pixels.size() * sizeof(Colour), SPNG_FMT_RGB8, 0)
                        : tjDecompress2(JpegHandle(tjInitDecompress(), &tjDestroy).get(), unsigned_bytes(bytes),
                                        bytes.size(), image.pixels[0].data(), 0, 0, 0, TJPF_RGB, 0);
  return error == 0 ? Result<Image>(std::move(image)) : bad_image("it is damaged or cut off");
}

Result<std::string> encode_image(const Image& image, ImageFormat format, int quality) {
  return format == ImageFormat::png ? encode_png(image) : encode_jpeg(image, quality);
}

}  // namespace tapsight
