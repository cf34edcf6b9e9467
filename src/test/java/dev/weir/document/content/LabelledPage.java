package dev.weir.document.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** A gzipped UTF-8 page and its main content. A page that is held out is never trained on. */
record LabelledPage(Path file, String kind, String site, String text, boolean heldOut) {
  private static final int HELD_OUT_OF_A_KIND = 20;
  private static final Pattern CANONICAL =
      Pattern.compile("<(?:link|meta)[^>]*(?:canonical|og:url)[^>]*>");
  private static final Pattern HOST = Pattern.compile("//(?:www\\.)?([\\w.-]+)");

  Document parse() throws IOException {
    return Jsoup.parse(unzip(file));
  }

  /** The pages in a folder of {@link RealArticlesTest}. The odd ones are held out. */
  static List<LabelledPage> articles(Path folder) throws IOException {
    List<LabelledPage> pages = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("articles.jsonl"))) {
      JsonNode label = Json.read(line);
      String name = label.get("page").asText();
      pages.add(
          new LabelledPage(
              folder.resolve(name),
              "news",
              name,
              label.get("text").asText(),
              pages.size() % 2 == 1));
    }
    return pages;
  }

  /**
   * The pages in a folder with a {@code labels.jsonl.gz} of lines such as {@code {"page":
   * "a.html.gz", "site": "a", "kind": "forum", "text": "The posts"}}. Whole sites are held out, in
   * the order of their hashes, until each kind has its share.
   */
  static List<LabelledPage> kinds(Path folder) throws IOException, NoSuchAlgorithmException {
    Map<String, List<JsonNode>> sites = new TreeMap<>();
    for (String line : unzip(folder.resolve("labels.jsonl.gz")).lines().toList()) {
      JsonNode label = Json.read(line);
      byte[] hash = MessageDigest.getInstance("MD5").digest(siteOf(label, folder).getBytes(UTF_8));
      sites.computeIfAbsent(HexFormat.of().formatHex(hash), site -> new ArrayList<>()).add(label);
    }
    List<LabelledPage> pages = new ArrayList<>();
    Map<String, Integer> held = new HashMap<>();
    sites.forEach(
        (site, labels) -> {
          Map<String, Integer> withSite = new HashMap<>(held);
          labels.forEach(label -> withSite.merge(label.get("kind").asText(), 1, Integer::sum));
          boolean heldOut =
              withSite.values().stream().allMatch(count -> count <= HELD_OUT_OF_A_KIND);
          if (heldOut) {
            held.putAll(withSite);
          }
          for (JsonNode label : labels) {
            Path file = folder.resolve(label.get("page").asText());
            pages.add(
                new LabelledPage(
                    file, label.get("kind").asText(), site, label.get("text").asText(), heldOut));
          }
        });
    return pages;
  }

  /** The labels give each page a site of its own, so the page's canonical address comes first. */
  private static String siteOf(JsonNode label, Path folder) throws IOException {
    Matcher tag = CANONICAL.matcher(unzip(folder.resolve(label.get("page").asText())));
    Matcher host = HOST.matcher(tag.find() ? tag.group() : "");
    return host.find() ? host.group(1) : label.get("site").asText();
  }

  private static String unzip(Path file) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
