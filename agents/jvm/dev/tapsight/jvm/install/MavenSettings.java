package dev.tapsight.jvm.install;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.namespace.QName;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Where the user's Maven gets its artifacts: by ~/.m2/settings.xml, unless the environment says otherwise. */
final class MavenSettings {
  /** `authorization` is empty if the repository needs none. */
  record Repository(URI url, String authorization, Proxy proxy) {}

  private final Path folder = Path.of(System.getProperty("user.home"), ".m2");
  private final Node settings;

  MavenSettings() throws IOException {
    Path file = folder.resolve("settings.xml");
    try {
      DocumentBuilder parser = DocumentBuilderFactory.newInstance().newDocumentBuilder();
      parser.setErrorHandler(null);
      settings = Files.exists(file) ? parser.parse(file.toFile()) : parser.newDocument();
    } catch (ParserConfigurationException | SAXException invalid) {
      throw new IOException(file + " cannot be read: " + invalid.getMessage(), invalid);
    }
  }

  Path localRepository() {
    String configured = text(settings, "settings/localRepository");
    return configured.isEmpty() ? folder.resolve("repository") : Path.of(configured);
  }

  /** `id` is "central" or "google". */
  Repository repository(String id) {
    String url =
        "google".equals(id) ? "https://dl.google.com/dl/android/maven2" : "https://repo.maven.apache.org/maven2";
    String credentials = "";
    for (Node mirror : all("settings/mirrors/mirror")) {
      List<String> mirrored = List.of(text(mirror, "mirrorOf").split("\\s*,\\s*"));
      if (!mirrored.contains("!" + id)
          && (mirrored.contains(id) || mirrored.contains("*") || mirrored.contains("external:*"))) {
        url = text(mirror, "url");
        credentials = credentialsOf(text(mirror, "id"));
        break;
      }
    }
    if (!variable("TAPSIGHT_MAVEN_MIRROR").isEmpty()) {
      url = variable("TAPSIGHT_MAVEN_MIRROR");
      credentials = Objects.toString(URI.create(url).getUserInfo(), "");
    }
    URI base = URI.create(url.replaceFirst("//[^/]*@", "//").replaceFirst("/*$", "/"));
    String encoded = Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8));
    return new Repository(base, credentials.isEmpty() ? "" : "Basic " + encoded, proxyFor(base));
  }

  private String credentialsOf(String id) {
    for (Node server : all("settings/servers/server")) {
      if (text(server, "id").equals(id)) {
        return text(server, "username") + ":" + text(server, "password");
      }
    }
    return "";
  }

  private Proxy proxyFor(URI url) {
    String address = variable(url.getScheme() + "_proxy");
    String exceptions =
        variable("no_proxy").replaceAll("\\s", "").replaceAll("(^|,)\\.?(?=\\w)", "$1*").replace(',', '|');
    for (Node proxy : all("settings/proxies/proxy[not(active = 'false')]")) {
      if (address.isEmpty()) {
        String user = text(proxy, "username");
        address = (user.isEmpty() ? "" : user + ":" + text(proxy, "password") + "@") + text(proxy, "host") + ":"
            + text(proxy, "port");
        exceptions = text(proxy, "nonProxyHosts");
      }
    }
    Matcher parts = Pattern.compile("(?:\\w+://)?(?:([^:]*):(.*)@)?([^:/@]+)(?::(\\d+))?/?").matcher(address);
    if (!parts.matches() || String.valueOf(url.getHost()).matches(exceptions.replace(".", "\\.").replace("*", ".*"))) {
      return Proxy.NO_PROXY;
    }
    if (parts.group(1) != null) {
      Download.useProxyPassword(parts.group(1), parts.group(2));
    }
    int port = parts.group(4) == null ? 80 : Integer.parseInt(parts.group(4));
    return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(parts.group(3), port));
  }

  private static String variable(String name) {
    return Objects.toString(System.getenv(name), Objects.toString(System.getenv(name.toUpperCase(Locale.ROOT)), ""));
  }

  private List<Node> all(String path) {
    NodeList nodes = (NodeList) evaluate(settings, path, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength()).mapToObj(nodes::item).toList();
  }

  /** With Maven's ${env.NAME} and ${user.home} filled in. */
  private static String text(Node parent, String path) {
    return Pattern.compile("\\$\\{(env\\.)?([^}]*)}")
        .matcher(evaluate(parent, path, XPathConstants.STRING).toString().strip())
        .replaceAll(found
            -> Matcher.quoteReplacement(
                found.group(1) == null ? System.getProperty(found.group(2), "") : variable(found.group(2))));
  }

  private static Object evaluate(Node parent, String path, QName type) {
    try {
      return XPathFactory.newInstance().newXPath().evaluate(path, parent, type);
    } catch (XPathExpressionException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
