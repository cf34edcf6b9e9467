package dev.weir.document.content;

import dev.weir.document.content.Declarations.PageType;
import dev.weir.document.content.Roles.Role;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The content as the rules find it, which a {@link LineModel} can then correct line by line. */
final class ContentDraft {
  /** The model has learned from whole pages, and cannot judge one with fewer lines than this. */
  private static final int LEAST_LINES = 30;

  final PageBoxes page;
  final Declarations declared;

  /** The box whose descendants, except the dropped ones, are the content. */
  Box content;

  /** The heading of the content, if it lies outside of {@link #content}. */
  @Nullable Box headline;

  private final Box core;

  /** By the place of a box, whether the rules have put it into the content. */
  private final boolean[] drafted;

  ContentDraft(PageBoxes page, Declarations declared) {
    this.page = page;
    this.declared = declared;
    this.core = ProseCore.find(page, declared.type);
    this.content = ContentExpander.around(core, page, declared.type);
    if (content.text == 0) {
      // The page is nothing but menus, so they are its content.
      page.restore();
      content = page.top();
    } else {
      Clutter.drop(page, content, declared.type);
    }
    this.headline = Headline.above(content, page);
    this.drafted = new boolean[page.size()];
    mark(content);
    if (headline != null) {
      mark(headline);
    }
  }

  private void mark(Box top) {
    drafted[top.index] = true;
    for (int i = page.kept(top.index + 1, top.end); i < top.end; i = page.kept(i + 1, top.end)) {
      drafted[i] = true;
    }
  }

  /** Whether the model does better than the rules alone. On a manual with code it does not. */
  boolean needsCorrecting() {
    int lines = 0;
    for (int i = 0; i < page.size(); i++) {
      lines += page.at(i).lineText > 0 ? 1 : 0;
    }
    return lines >= LEAST_LINES && (!content.hasListing || declared.type == PageType.THREAD);
  }

  /** Describes all the lines of the page, and so takes back what the rules have dropped. */
  LineFeatures features() {
    page.restore();
    return new LineFeatures(page, drafted, core, declared);
  }

  void correct(LineModel model) {
    LineFeatures features = features();
    List<Line> lines = features.lines;
    double[] chances = new double[lines.size()];
    for (int i = 0; i < chances.length; i++) {
      chances[i] = model.chance(features.of(i));
    }
    boolean[] chosen = LineChoice.of(features, chances, declared);
    boolean[] chosenBlocks = new boolean[page.size()];
    for (int i = 0; i < chosen.length; i++) {
      chosenBlocks[lines.get(i).box.index] = chosen[i];
    }
    keepOnly(chosenBlocks);
  }

  private void keepOnly(boolean[] chosen) {
    int[] chosenText = new int[page.size()];
    for (int i = page.size() - 1; i >= 0; i--) {
      Box box = page.at(i);
      chosenText[i] += chosen[i] ? box.lineText : 0;
      if (box.parent != null) {
        chosenText[box.parent.index] += chosenText[i];
      }
    }
    int bodyText = chosenText[0] - (headline == null ? 0 : chosenText[headline.index]);
    for (int i = 1; i < page.size(); i++) {
      // Where the model finds nothing, the rules stand.
      page.at(i).dropped = bodyText == 0 ? !drafted[i] : !stays(page.at(i), chosen, chosenText);
    }
    // The content widens until it holds every chosen line.
    while (content.parent != null
        && (chosenText[content.index] < (holdsHeadline() ? chosenText[0] : bodyText)
            || (TagSets.PARTS.contains(content.tag) && !content.tag.equals("td")))) {
      content = content.parent;
    }
    if (holdsHeadline()) {
      headline = null;
    }
  }

  private boolean holdsHeadline() {
    return headline != null && content.holds(headline);
  }

  private boolean stays(Box box, boolean[] chosen, int[] chosenText) {
    Box parent = box.parent;
    if (parent == null || chosenText[box.index] > 0) {
      return true;
    }
    if (box.text == 0 || isPicture(box)) {
      // The model judges only text, so a picture goes with the text around it.
      return drafted[parent.index]
          ? drafted[box.index]
          : !box.isSuspect()
              && (parent.text == 0
                  || 2 * chosenText[parent.index] > parent.text
                  || chosen[box.block.index]);
    }
    // What is left is a block that was not chosen, or some of the words in a block's line.
    return chosen[box.block.index] && (drafted[box.index] || !drafted[box.block.index]);
  }

  /** Whether it frames a picture, which can stay without its caption. */
  private static boolean isPicture(Box box) {
    return (box.tag.equals("figure") || box.role == Role.CAPTION)
        && box.images > 0
        && box.lineText == 0;
  }
}
