package dev.weir.document.content;

/** What an element's tag and attributes say that it is for. Pages lie, so this is only a hint. */
enum Role {
  /** The markup says nothing. */
  NONE(0),
  /** The page's main landmark. */
  MAIN(6),
  /** A composition that stands on its own, such as a story, a post or a teaser. */
  ARTICLE(2),
  /** The body of an article, without its headline and byline. */
  ARTICLE_BODY(3),
  /** What readers wrote: clutter under an article, but the content of a thread. */
  COMMENTS(4),
  /** What surrounds the content, such as a menu, a sidebar or a share bar. */
  BOILERPLATE(5),
  /** Often boilerplate, but also a name for parts of the content, such as "search" or "next". */
  DOUBTFUL(1),
  /**
   * A box among the paragraphs: in a story a pull quote or a teaser, elsewhere part of the text.
   */
  ASIDE(1),
  /** Who wrote a text and when. A story reads well without it, but a thread does not. */
  BYLINE(1),
  /** A picture's caption or credit, or the frame that holds both the picture and these. */
  CAPTION(1);

  /** Where an element's names give several roles, the strongest counts. */
  final int strength;

  Role(int strength) {
    this.strength = strength;
  }
}
