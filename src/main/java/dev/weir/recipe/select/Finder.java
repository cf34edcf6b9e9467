package dev.weir.recipe.select;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.PageBody;
import dev.weir.document.content.MainContent;
import dev.weir.document.script.ScriptVariable;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.Nodes;
import dev.weir.recipe.value.Page;
import dev.weir.recipe.value.Texts;
import dev.weir.url.Url;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/**
 * A way to select that is no selector language: {@code main}, {@code table}, {@code variable},
 * {@code header}, {@code response} or {@code rel}.
 */
public interface Finder {
  /** What it needs of a page. */
  enum Input {
    MARKUP,
    TEXT,
    /** Needs no body, but may read one, as {@link RelLinks} does. */
    HEADERS
  }

  Input input();

  /** What it reads of a page. It gets all of it unless it declares less. */
  default Reads reads() {
    return Reads.ANYTHING;
  }

  /**
   * Whether its matches count as a JSON page does: a list stands for its members, and a string may
   * be parsed.
   */
  default boolean givesJson() {
    return false;
  }

  /** With {@link Input#MARKUP}, it never starts from a {@link Match.Whole}. */
  Matches find(Match from, PageContext context);

  /** The matches for a query that takes only the first. */
  default Matches findOne(Match from, PageContext context) {
    return find(from, context);
  }

  /** A copy of the page's main content. */
  record Main() implements Finder {
    @Override
    public Reads reads() {
      return Reads.HTML_PAGE;
    }

    @Override
    public Input input() {
      return Input.MARKUP;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      if (!(Texts.node(from) instanceof Element root)) {
        return Matches.none();
      }
      Element content = MainContent.of(root, context.reading());
      if (content == null) {
        return Matches.none();
      }
      Nodes.holding(content);
      context.session().copied(content, root);
      return Matches.of(new Match.Markup(content));
    }

    @Override
    public String toString() {
      return "the main content";
    }
  }

  /** The literals that the scripts of a page, or a text that is a script, assign to a name. */
  record Variable(ScriptVariable name) implements Finder {
    @Override
    public Reads reads() {
      return Reads.HTML_PAGE;
    }

    @Override
    public Input input() {
      return Input.TEXT;
    }

    @Override
    public boolean givesJson() {
      return true;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      return name.all(scripts(from), context.heap());
    }

    @Override
    public Matches findOne(Match from, PageContext context) {
      return name.last(scripts(from), context.heap());
    }

    private static List<String> scripts(Match from) {
      if (from instanceof Match.Whole whole
          && whole.body().format() != PageFormat.HTML
          && whole.body().format() != PageFormat.XML) {
        return List.of(whole.body().text());
      }
      boolean page = Texts.node(from) instanceof Element root && root.firstElementChild() != null;
      Stream<Match> scripts =
          page
              ? ((Element) Objects.requireNonNull(Texts.node(from)))
                  .stream().filter(Variable::isCode).map(Match.Markup::new)
              : Stream.of(from);
      return scripts.map(Texts::exact).toList();
    }

    /** Pages also keep templates and data in script elements. */
    private static boolean isCode(Element element) {
      return element.nameIs("script")
          && element.attr("type").matches("(?i)\\s*|module|.*(java|ecma|j)script.*");
    }

    @Override
    public String toString() {
      return "the variable " + name;
    }
  }

  /** The bodies that a rendered page has got from the URLs that {@code wanted} admits. */
  record Responses(String patterns, Predicate<Url> wanted) implements Finder {
    @Override
    public Reads reads() {
      return Reads.NOTHING;
    }

    @Override
    public Input input() {
      return Input.HEADERS;
    }

    @Override
    public boolean givesJson() {
      return true;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      return Matches.of(
          Objects.requireNonNullElse(context.page().loaded(), List.<Page.Loaded>of()).stream()
              .filter(loaded -> wanted.test(loaded.url()))
              .map(loaded -> PageBody.value(loaded.body(), loaded.contentType(), context.heap()))
              .iterator());
    }

    @Override
    public String toString() {
      return "the responses from " + patterns;
    }
  }

  /** Each line of a response header. */
  record Header(String name) implements Finder {
    @Override
    public Reads reads() {
      return Reads.NOTHING;
    }

    @Override
    public Input input() {
      return Input.HEADERS;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      return Matches.of(
          context.page().headers().apply(name).stream()
              .map(value -> new Match.Value(TextNode.valueOf(value)))
              .iterator());
    }

    @Override
    public String toString() {
      return "the header " + name;
    }
  }
}
