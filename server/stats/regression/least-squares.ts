import { EigenvalueDecomposition, Matrix } from 'ml-matrix';

/** A direction whose share of the variation is below this is rounding error. */
export const NEGLIGIBLE = 1e-11;

/** `outcome ~ arm + covariates`, or with a moderator `outcome ~ arm * moderator + covariates`. One entry a row. */
export interface Model {
  outcome: Float64Array;
  /** Arms are numbered from 0, and each has a row. */
  arms: Int32Array;
  armCount: number;
  covariates: readonly Float64Array[];
  moderator?: Float64Array;
}

/** A weighted sum of what the model estimates. */
export interface Combination {
  /** By arm: its level where every covariate is 0, and the moderator is `at`. */
  levels?: ReadonlyMap<number, number>;
  at?: number;
  /** By arm: its slope on the moderator. */
  slopes?: ReadonlyMap<number, number>;
  /** The position of a covariate, whose coefficient is added. */
  covariate?: number;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at]! * b[at]!;
  return total;
}

/** The eigenvalues and eigenvectors of the matrix of these vectors' inner products. */
export function principalAxes(vectors: readonly Float64Array[]): { value: number; axis: number[] }[] {
  if (vectors.length === 0) return [];
  const products = new Matrix(vectors.length, vectors.length);
  vectors.forEach((vector, row) => {
    for (let column = 0; column <= row; column++) {
      const product = dot(vector, vectors[column]!);
      products.set(row, column, product).set(column, row, product);
    }
  });
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(products, {
    assumeSymmetric: true,
  });
  return realEigenvalues.map((value, index) => ({ value, axis: eigenvectorMatrix.getColumn(index) }));
}

/** Adds a multiple of a vector to the start of `total`. */
export function addMultiple(total: Float64Array, vector: Float64Array, weight: number): void {
  if (weight === 0) return;
  for (let at = 0; at < vector.length; at++) total[at]! += weight * vector[at]!;
}

export function weightedSum(vectors: readonly Float64Array[], weights: readonly number[]): Float64Array {
  const total = new Float64Array(vectors[0]!.length);
  vectors.forEach((vector, index) => addMultiple(total, vector, weights[index]!));
  return total;
}

/** Each value's distance from `origin`, over the length of all those distances. */
function standardised(values: Float64Array, origin: number): { scaled: Float64Array; scale: number } {
  const scaled = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) scaled[row] = values[row]! - origin;
  const scale = Math.sqrt(dot(scaled, scaled)) || 1;
  for (let row = 0; row < values.length; row++) scaled[row]! /= scale;
  return { scaled, scale };
}

/**
 * A least-squares fit, held as an orthonormal basis of the model's columns. Each arm has one or two basis vectors that
 * are 0 outside it, and the covariates add vectors that all arms share. So a row has a few coordinates however many
 * arms there are, and only the covariates need a decomposition. Covariates that repeat each other do no harm.
 */
export class LeastSquares {
  readonly arms: Int32Array;
  /** The arms' vectors, laid over each other: those for the levels, and then any for the slopes. */
  readonly own: Float64Array[] = [];
  readonly shared: Float64Array[];
  /** Basis vectors are numbered arm by arm, and the shared ones come last. */
  readonly firstShared: number;
  readonly dimension: number;
  readonly residuals: Float64Array;
  readonly #sizes: Float64Array;
  readonly #moderator?: { means: Float64Array; lengths: Float64Array };
  /** Each covariate is fitted as its distance from `origin`, over `scale`. `byArm` is its part along `own`. */
  readonly #covariates: { origin: number; scale: number; byArm: Float64Array }[] = [];
  readonly #axes: ReturnType<typeof principalAxes>;
  readonly #outcome: Float64Array;

  constructor({ outcome, arms, armCount, covariates, moderator }: Model) {
    this.arms = arms;
    const sizes = (this.#sizes = new Float64Array(armCount));
    const levels = new Float64Array(arms.length);
    for (let row = 0; row < arms.length; row++) sizes[arms[row]!]!++;
    for (let row = 0; row < arms.length; row++) levels[row] = 1 / Math.sqrt(sizes[arms[row]!]!);
    this.own.push(levels);
    if (moderator) {
      const centred = moderator.slice();
      const means = this.#takeOutArms(centred).map((along, arm) => along / Math.sqrt(sizes[arm]!));
      const squares = new Float64Array(armCount);
      centred.forEach((value, row) => (squares[arms[row]!]! += value ** 2));
      const lengths = squares.map((square, arm) =>
        square > (NEGLIGIBLE * means[arm]!) ** 2 * sizes[arm]! ? Math.sqrt(square) : 0,
      );
      this.own.push(centred.map((value, row) => lengths[arms[row]!]! && value / lengths[arms[row]!]!));
      this.#moderator = { means, lengths };
    }
    const withinArms = covariates.map((values) => {
      const origin = values[0]!;
      const { scaled, scale } = standardised(values, origin);
      this.#covariates.push({ origin, scale, byArm: this.#takeOutArms(scaled) });
      return scaled;
    });
    this.#axes = principalAxes(withinArms);
    this.shared = this.#axes
      .filter(({ value }) => value > NEGLIGIBLE)
      .map(({ value, axis }) =>
        weightedSum(
          withinArms,
          axis.map((weight) => weight / Math.sqrt(value)),
        ),
      );
    this.firstShared = armCount * this.own.length;
    this.dimension = this.firstShared + this.shared.length;

    const rest = outcome.slice();
    const alongArms = this.#takeOutArms(rest);
    const alongShared = this.shared.map((vector) => dot(vector, rest));
    this.#outcome = Float64Array.of(...alongArms, ...alongShared);
    this.residuals = weightedSum([rest, ...this.shared], [1, ...alongShared.map((along) => -along)]);
  }

  /** Subtracts from `values` their part along the arms' vectors, and returns that part's coordinates. */
  #takeOutArms(values: Float64Array): Float64Array {
    const { arms, own } = this;
    const along = new Float64Array(this.#sizes.length * own.length);
    own.forEach((vector, index) => {
      for (let row = 0; row < arms.length; row++)
        along[arms[row]! * own.length + index]! += vector[row]! * values[row]!;
      for (let row = 0; row < arms.length; row++)
        values[row]! -= vector[row]! * along[arms[row]! * own.length + index]!;
    });
    return along;
  }

  /**
   * An estimate is a weighted sum of the outcome's rows, and these are the weights' coordinates in the basis.
   * Undefined if the data cannot give it, as when a covariate differs only between the arms that are compared.
   */
  coordinatesOf({
    levels = new Map(),
    slopes = new Map(),
    at = 0,
    covariate,
  }: Combination): Float64Array | undefined {
    const coordinates = new Float64Array(this.dimension);
    let levelWeight = 0;
    for (const [arm, weight] of levels) {
      coordinates[arm * this.own.length] = weight / Math.sqrt(this.#sizes[arm]!);
      levelWeight += weight;
    }
    if (this.#moderator) {
      const { means, lengths } = this.#moderator;
      for (const arm of new Set([...levels.keys(), ...slopes.keys()])) {
        if (lengths[arm] === 0) return undefined;
        coordinates[2 * arm + 1] =
          ((levels.get(arm) ?? 0) * (at - means[arm]!) + (slopes.get(arm) ?? 0)) / lengths[arm]!;
      }
    }
    const onCovariates = this.#covariates.map(
      ({ origin, scale, byArm }, index) =>
        (Number(index === covariate) - levelWeight * origin) / scale - dot(byArm, coordinates),
    );
    const size = Math.sqrt(dot(onCovariates, onCovariates) + dot(coordinates, coordinates));
    let next = this.firstShared;
    for (const { value, axis } of this.#axes) {
      const along = dot(axis, onCovariates);
      if (value > NEGLIGIBLE) coordinates[next++] = along / Math.sqrt(value);
      else if (Math.abs(along) > 1e-7 * size) return undefined;
    }
    return coordinates;
  }

  estimate(coordinates: Float64Array): number {
    return dot(coordinates, this.#outcome);
  }
}
