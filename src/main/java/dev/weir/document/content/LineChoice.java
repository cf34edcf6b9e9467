package dev.weir.document.content;

import static java.util.Objects.requireNonNull;

import dev.weir.document.content.Declarations.PageType;
import dev.weir.document.content.Roles.Role;
import dev.weir.limit.Deadline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses lines by the chances that the {@link LineModel} gives them. The model sees one line at a
 * time, so this class keeps together what belongs together.
 */
final class LineChoice {
  /** How much a line's chance follows that of all the lines from its template. */
  private static final double TEMPLATE_WEIGHT = 0.4;

  /** The chance that a line needs on a product's page, most of which is about other things. */
  private static final double PRODUCT_LIMIT = 0.48;

  /** If this share of the paragraphs in a box is chosen, they all are. */
  private static final double MOST_OF_A_TEXT = 0.6;

  /** A little under a half, since a lost line is worse for a reader than a stray one. */
  private static final double SHARE_OF_BEST = 0.47;

  /** The rules seldom miss a part of a story, so the chance of a line they left out counts less. */
  private static final double STORY_TRUST = 0.8;

  /** How many limits are tried on other pages. */
  private static final int STEPS = 20;

  /** A product's price is at most this many lines below its name. */
  private static final int PRICE_LINES = 12;

  private final Deadline deadline = Deadline.current();
  private final LineFeatures features;
  private final List<Line> lines;
  private final Declarations declared;
  private final boolean[] chosen;

  /** A mean of chances in which each line counts by its length. */
  private static final class Mean {
    double content;
    double text;

    void add(double chance, Line line) {
      content += chance * line.box.lineText;
      text += line.box.lineText;
    }

    double value() {
      return content / text;
    }
  }

  private LineChoice(LineFeatures features, Declarations declared) {
    this.features = features;
    this.lines = features.lines;
    this.declared = declared;
    this.chosen = new boolean[lines.size()];
  }

  /** For each line, whether it is content. */
  static boolean[] of(LineFeatures features, double[] chances, Declarations declared) {
    LineChoice choice = new LineChoice(features, declared);
    choice.choose(chances);
    choice.fillHoles();
    choice.keepLabels();
    return choice.chosen;
  }

  private void choose(double[] own) {
    Map<Integer, Mean> templates = new HashMap<>();
    Map<Box, Mean> wholes = new HashMap<>();
    for (int i = 0; i < lines.size(); i++) {
      deadline.tick();
      Line line = lines.get(i);
      templates.computeIfAbsent(line.box.path, path -> new Mean()).add(own[i], line);
    }
    for (int i = 0; i < lines.size(); i++) {
      deadline.tick();
      Line line = lines.get(i);
      double template = requireNonNull(templates.get(line.box.path)).value();
      double chance = own[i] + TEMPLATE_WEIGHT * (template - own[i]);
      // A short reply or a late item stays with the others of its kind.
      if (line.drafted) {
        chance = Math.max(chance, template);
      } else if (declared.type == PageType.ARTICLE) {
        chance *= STORY_TRUST;
      }
      wholes
          .computeIfAbsent(line.box.whole, whole -> new Mean())
          .add(isSpecification(line) ? 1 : chance, line);
    }
    double limit = declared.product && !declared.list ? PRODUCT_LIMIT : bestLimit(wholes.values());
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      chosen[i] = !isBarred(line) && requireNonNull(wholes.get(line.box.whole)).value() > limit;
    }
  }

  /** Comments, a story's links to other stories and a product's reviews stay out at any chance. */
  private boolean isBarred(Line line) {
    if (declared.isOneProduct() && features.isInList(line) && features.liesIn(line, Topic.REVIEW)) {
      return true;
    }
    return !line.drafted
        && ((declared.type != PageType.THREAD && features.liesIn(line, Role.COMMENTS))
            || (declared.type == PageType.ARTICLE && line.isLink()));
  }

  private boolean isSpecification(Line line) {
    return declared.isOneProduct()
        && features.liesIn(line, Topic.SPECIFICATION)
        && !features.liesIn(line, Role.BOILERPLATE)
        && !line.isLink();
  }

  /** Keeps the paragraphs of a text together, unless the rules have dropped one. */
  private void fillHoles() {
    Map<Box, Mean> texts = new HashMap<>();
    for (int i = 0; i < lines.size(); i++) {
      deadline.tick();
      Line line = lines.get(i);
      if (line.box.parent != null && isWriting(line)) {
        texts.computeIfAbsent(line.box.parent, parent -> new Mean()).add(chosen[i] ? 1 : 0, line);
      }
    }
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      Mean text = texts.get(line.box.parent);
      chosen[i] |= text != null && isWriting(line) && text.value() > MOST_OF_A_TEXT;
    }
  }

  private static boolean isWriting(Line line) {
    return line.drafted
        && (line.box.tag.equals("li") || (line.box.tag.equals("p") && line.endsSentence));
  }

  /**
   * A line raises the expected F1 score if its chance is above half of the best score within reach.
   * So the limit is low on a page where nothing is certain, such as a list of teasers.
   */
  private double bestLimit(Iterable<Mean> parts) {
    double[] content = new double[STEPS + 1];
    double[] text = new double[STEPS + 1];
    double allContent = 0;
    for (Mean part : parts) {
      int step = (int) (part.value() * STEPS);
      content[step] += part.content;
      text[step] += part.text;
      allContent += part.content;
    }
    double best = 0;
    for (int step = STEPS - 1; step >= 0; step--) {
      content[step] += content[step + 1];
      text[step] += text[step + 1];
      best = Math.max(best, 2 * content[step] / (text[step] + allContent));
    }
    return best * SHARE_OF_BEST;
  }

  /** Keeps the short lines that count for little in a score and much for a reader. */
  private void keepLabels() {
    for (int i = lines.size() - 1; i >= 0; i--) {
      deadline.tick();
      Line line = lines.get(i);
      boolean heads = line.box.isHeading() && i + 1 < lines.size() && chosen[i + 1];
      boolean signs = declared.type == PageType.THREAD && features.namesUser(line);
      chosen[i] |= line.drafted && (heads || signs || line.box.tag.equals("h1"));
      if (declared.product
          && declared.type != PageType.ARTICLE
          && line.box.index == features.headline.index) {
        chosen[i] = true;
        keepPriceBelow(i);
      }
    }
  }

  private void keepPriceBelow(int name) {
    for (int i = name; i < Math.min(lines.size(), name + PRICE_LINES); i++) {
      if (lines.get(i).hasPrice) {
        chosen[i] = true;
        return;
      }
    }
  }
}
