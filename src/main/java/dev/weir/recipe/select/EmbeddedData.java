package dev.weir.recipe.select;

import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.embedded.AppData;
import dev.weir.document.embedded.SchemaItems;
import dev.weir.document.text.PageFormat;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.MatchText;
import java.util.List;
import org.jsoup.nodes.Element;

/** The finders for the data that a page carries for machines. */
public final class EmbeddedData {
  private EmbeddedData() {}

  /** The schema.org items of some types. */
  public static final class Items extends Finder {
    private final List<String> types;

    public Items(List<String> types) {
      super("the item " + String.join(" or ", types), Input.MARKUP, Reads.ANYTHING);
      this.types = types.stream().map(SchemaItems::shortName).toList();
    }

    @Override
    public boolean givesJson() {
      return true;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      if (!(MatchText.node(from) instanceof Element root)) {
        return Matches.none();
      }
      SchemaItems items =
          new SchemaItems(
              root,
              (link, at) ->
                  context.links().absolute(link, new Match.Markup(at)) instanceof Draft.Known url
                      ? url.value().asText()
                      : link,
              context.body() == null ? 0 : context.body().size(),
              context.heap());
      return Matches.of(items.of(types).iterator());
    }
  }

  /** The data of Next.js or Nuxt. */
  public static final class App extends Finder {
    public App() {
      super("the data of Next.js or Nuxt", Input.TEXT, Reads.ANYTHING);
    }

    @Override
    boolean sharesParts() {
      return true;
    }

    @Override
    public boolean givesJson() {
      return true;
    }

    @Override
    public Matches find(Match from, PageContext context) {
      if (from instanceof Match.Whole whole && whole.body().format() == PageFormat.JSON) {
        return Matches.of(AppData.inPayload(whole.body().json(), whole.body().size()).iterator());
      }
      return MatchText.node(from) instanceof Element root
          ? Matches.of(AppData.in(root, context.heap(), context::doubt).iterator())
          : Matches.none();
    }
  }
}
