package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks that whatever points to a page of the manual, or to one of its sections, finds it. */
class LinksDocsTest {
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
  private static final Pattern NAMED_PAGE = Pattern.compile("\\b(docs/[\\w-]+\\.md(#[\\w-]+)?)");
  private static final Pattern NAMED_TEST = Pattern.compile("(?<![*\\w])([A-Z]\\w+Test)\\b");

  /** The target is a path from the project's root, perhaps with an anchor. */
  private record Link(Path source, String target) {
    boolean isBroken() {
      String[] parts = target.split("#", 2);
      Path file = Path.of(parts[0]);
      return !Files.exists(file) || (parts.length > 1 && !anchors(file).contains(parts[1]));
    }
  }

  @Test
  void everyLinkInTheManualLeadsSomewhere() {
    assertThat(files("README.md", "CHANGELOG.md", "docs").flatMap(LinksDocsTest::links))
        .isNotEmpty()
        .filteredOn(Link::isBroken)
        .isEmpty();
  }

  @Test
  void everyPageThatTheSourceNamesExists() {
    assertThat(
            files("src", "schemas", "examples", "docker", "k8s", ".ci", "weir", "pom.xml")
                .filter(file -> !file.toString().matches(".*/(node_modules|__pycache__)/.*"))
                .flatMap(LinksDocsTest::namedPages))
        .isNotEmpty()
        .filteredOn(Link::isBroken)
        .isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() {
    assertThat(links(Path.of("README.md")).map(Link::target))
        .containsAll(files("docs").map(Path::toString).toList());
  }

  @Test
  void everyTestThatTheManualNamesExists() {
    assertThat(files("docs").flatMap(page -> find(NAMED_TEST, read(page))))
        .isNotEmpty()
        .map(name -> name + ".java")
        .isSubsetOf(files("src/test/java").map(file -> file.getFileName().toString()).toList());
  }

  private static Stream<Link> links(Path page) {
    return find(RELATIVE_LINK, prose(page))
        .map(href -> href.startsWith("#") ? page + href : page.resolveSibling(href).toString())
        .map(target -> new Link(page, target));
  }

  private static Stream<Link> namedPages(Path file) {
    return find(NAMED_PAGE, read(file)).map(target -> new Link(file, target));
  }

  /** The anchors that GitHub makes of a page's headings. */
  private static List<String> anchors(Path page) {
    return find(HEADING, prose(page))
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) {
    return CODE_BLOCK.matcher(read(page)).replaceAll("");
  }

  private static Stream<String> find(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(found -> found.group(1));
  }

  /** Reads as Latin-1, which takes any bytes, since some of the test data is binary. */
  private static String read(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Path> files(String... roots) {
    return Stream.of(roots).flatMap(root -> filesUnder(Path.of(root)).stream());
  }

  private static List<Path> filesUnder(Path root) {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(file -> Files.isRegularFile(file) && !file.toString().endsWith(".png"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
