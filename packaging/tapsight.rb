# Builds the checkout that this file is in, or the git URL in HOMEBREW_TAPSIGHT_URL. A release attaches a copy that has
# its own archive's address.
class Tapsight < Formula
  desc "Eyes and hands on Android, iOS and mobile web, for coding agents"
  license "Apache-2.0"
  head ENV.fetch("HOMEBREW_TAPSIGHT_URL", "file://#{File.expand_path("..", File.realpath(__dir__))}"), using: :git, branch: "main"

  depends_on "boost" => :build
  depends_on "cli11" => :build
  depends_on "cmake" => :build
  depends_on "fmt" => :build
  depends_on "maven" => :build
  depends_on "ninja" => :build
  depends_on "nlohmann-json" => :build
  depends_on "openjdk" => :build
  depends_on "pkgconf" => :build
  depends_on "protozero" => :build
  depends_on "tl-expected" => :build
  depends_on "jpeg-turbo"
  depends_on "libnghttp2"
  depends_on "libspng"
  depends_on "pugixml"
  depends_on "re2"
  depends_on "utf8proc"

  uses_from_macos "curl"

  def install
    system "scripts/setup.sh", "agent"
    system "cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-DCMAKE_UNITY_BUILD=ON", *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build", "--strip"
    bash_completion.install share/"bash-completion/completions/tapsight"
  end

  test do
    (testpath/"dump.xml").write <<~XML
      <hierarchy><node class="android.widget.Button" text="OK" clickable="true" bounds="[0,0][99,99]"/></hierarchy>
    XML
    assert_match '@1 Button "OK"', shell_output("#{bin}/tapsight ui --from dump.xml")
  end
end
