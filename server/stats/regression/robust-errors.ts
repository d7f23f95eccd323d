import { range } from 'd3-array';
import type { Spread } from '../sample.ts';
import {
  addMultiple,
  dot,
  type LeastSquares,
  NEGLIGIBLE,
  principalAxes,
  weightedSum,
} from './least-squares.ts';

/** A cluster's rows in the basis, with only the coordinates (`columns`) that any of them has. */
interface Block {
  columns: number[];
  rows: Float64Array[];
  residuals: ArrayLike<number>;
}

/** The coordinates that the rows of these arms have. */
function columnsOf({ own, firstShared, dimension }: LeastSquares, arms: number[]): number[] {
  return [
    ...arms.flatMap((arm) => range(arm * own.length, (arm + 1) * own.length)),
    ...range(firstShared, dimension),
  ];
}

function blockOf(fit: LeastSquares, members: readonly number[]): Block {
  const { arms, own, shared, residuals } = fit;
  const present = [...new Set(members.map((row) => arms[row]!))].sort((a, b) => a - b);
  const starts = new Map(present.map((arm, index) => [arm, index * own.length]));
  const columns = columnsOf(fit, present);
  const rows = members.map((row) => {
    const coordinates = new Float64Array(columns.length);
    own.forEach((vector, index) => (coordinates[starts.get(arms[row]!)! + index] = vector[row]!));
    shared.forEach((vector, index) => (coordinates[present.length * own.length + index] = vector[row]!));
    return coordinates;
  });
  return { columns, rows, residuals: members.map((row) => residuals[row]!) };
}

/**
 * Rotates a cluster's rows until they are orthogonal. Its block of the hat matrix is then diagonal, so CR2 treats each
 * rotated row as HC2 treats a row. The decomposition is of the rows or of the columns, whichever are fewer.
 */
function rotated({ columns, rows, residuals }: Block): Block {
  if (rows.length <= columns.length) {
    const axes = principalAxes(rows);
    return {
      columns,
      rows: axes.map(({ axis }) => weightedSum(rows, axis)),
      residuals: axes.map(({ axis }) => dot(axis, residuals)),
    };
  }
  const byColumn = columns.map((_, column) => new Float64Array(rows.map((row) => row[column]!)));
  const scores = byColumn.map((column) => dot(column, residuals));
  const axes = principalAxes(byColumn).filter(({ value }) => value > NEGLIGIBLE);
  return {
    columns,
    rows: axes.map(({ value, axis }) => new Float64Array(axis.map((weight) => weight * Math.sqrt(value)))),
    residuals: axes.map(({ value, axis }) => dot(axis, scores) / Math.sqrt(value)),
  };
}

/** All clusters' rotated rows, end to end, as every contrast runs through all of them. */
interface Packed {
  /** For each cluster, how many rows and columns it has. */
  heights: Int32Array;
  widths: Int32Array;
  columns: Int32Array;
  values: Float64Array;
  residuals: Float64Array;
}

function packClusters(fit: LeastSquares, clusters: readonly (readonly number[])[]): Packed {
  const blocks = clusters.map((members) => rotated(blockOf(fit, members)));
  return {
    heights: new Int32Array(blocks.map(({ rows }) => rows.length)),
    widths: new Int32Array(blocks.map(({ columns }) => columns.length)),
    columns: new Int32Array(blocks.flatMap(({ columns }) => columns)),
    values: new Float64Array(blocks.flatMap(({ rows }) => rows.flatMap((row) => [...row]))),
    residuals: new Float64Array(blocks.flatMap(({ residuals }) => Array.from(residuals))),
  };
}

/** One over the root of one less a row's leverage. It is 0 for a row that the model fits whatever its value. */
function inflationOf(leverage: number): number {
  return 1 - leverage > 1e-9 ? 1 / Math.sqrt(1 - leverage) : 0;
}

function inflationsOf({ heights, widths, values, residuals }: Packed): Float64Array {
  const inflations = new Float64Array(residuals.length);
  let [row, at] = [0, 0];
  heights.forEach((height, cluster) => {
    for (const end = row + height; row < end; row++) {
      let leverage = 0;
      for (const last = at + widths[cluster]!; at < last; at++) leverage += values[at]! ** 2;
      inflations[row] = inflationOf(leverage);
    }
  });
  return inflations;
}

/** The sums over clusters that `robustErrors` explains. `traceOfSquare` still lacks the squares of `outer`. */
interface Sums {
  variance: number;
  trace: number;
  traceOfSquare: number;
}

/** Adds up the clusters for one estimate, and fills the lower triangle of `outer`. */
type AddUp = (coordinates: Float64Array, outer: Float64Array) => Sums;

function overClusters(fit: LeastSquares, clusters: readonly (readonly number[])[]): AddUp {
  const packed = packClusters(fit, clusters);
  const { heights, widths, columns, values, residuals } = packed;
  const inflations = inflationsOf(packed);
  const { dimension } = fit;
  const b = new Float64Array(dimension);

  return (coordinates, outer) => {
    let variance = 0;
    let trace = 0;
    let traceOfSquare = 0;
    for (let cluster = 0, row = 0, at = 0, start = 0; cluster < heights.length; cluster++) {
      const width = widths[cluster]!;
      let score = 0;
      let uu = 0;
      for (const end = row + heights[cluster]!; row < end; row++, at += width) {
        let weight = 0;
        for (let i = 0; i < width; i++) weight += values[at + i]! * coordinates[columns[start + i]!]!;
        const u = weight * inflations[row]!;
        score += u * residuals[row]!;
        uu += u * u;
        for (let i = 0; i < width; i++) b[i]! += u * values[at + i]!;
      }
      let bb = 0;
      for (let i = width - 1; i >= 0; i--) {
        const entry = b[i]!;
        const line = columns[start + i]! * dimension;
        for (let j = 0; j <= i; j++) outer[line + columns[start + j]!]! += entry * b[j]!;
        bb += entry * entry;
        b[i] = 0;
      }
      variance += score * score;
      trace += uu - bb;
      traceOfSquare += uu * (uu - 2 * bb);
      start += width;
    }
    return { variance, trace, traceOfSquare };
  };
}

/** Neighbouring rows of one arm. They have coordinates in the same `columns`, so they can be taken column by column. */
interface Stretch {
  columns: number[];
  vectors: Float64Array[];
  residuals: Float64Array;
  leverages: Float64Array;
  inflations: Float64Array;
}

function stretchOf(fit: LeastSquares, from: number, to: number): Stretch {
  const vectors = [...fit.own, ...fit.shared].map((vector) => vector.subarray(from, to));
  const [leverages, inflations] = [new Float64Array(to - from), new Float64Array(to - from)];
  for (const vector of vectors) {
    for (let row = 0; row < vector.length; row++) leverages[row]! += vector[row]! * vector[row]!;
  }
  for (let row = 0; row < leverages.length; row++) inflations[row] = inflationOf(leverages[row]!);
  const columns = columnsOf(fit, [fit.arms[from]!]);
  return { columns, vectors, residuals: fit.residuals.subarray(from, to), leverages, inflations };
}

/** Adds each row's part to `sums`, and leaves its u·u in the place of its weight. */
function addRows({ residuals, leverages, inflations }: Stretch, weights: Float64Array, sums: Sums): void {
  let variance = 0;
  let trace = 0;
  let traceOfSquare = 0;
  for (let row = 0; row < residuals.length; row++) {
    const u = weights[row]! * inflations[row]!;
    const uu = (weights[row] = u * u);
    const bb = uu * leverages[row]!;
    variance += uu * residuals[row]! * residuals[row]!;
    trace += uu - bb;
    traceOfSquare += uu * (uu - 2 * bb);
  }
  sums.variance += variance;
  sums.trace += trace;
  sums.traceOfSquare += traceOfSquare;
}

/** The weighted products of vectors i and i + 1 with j and j + 1. Four at once read half as much memory. */
function fourProducts(vectors: Float64Array[], i: number, j: number, weights: Float64Array): number[] {
  const [a, c] = [vectors[i]!, vectors[j]!];
  const [b, d] = [vectors[i + 1] ?? a, vectors[j + 1] ?? c];
  let ac = 0;
  let ad = 0;
  let bc = 0;
  let bd = 0;
  for (let row = 0; row < a.length; row++) {
    const ofA = a[row]! * weights[row]!;
    const ofB = b[row]! * weights[row]!;
    ac += ofA * c[row]!;
    ad += ofA * d[row]!;
    bc += ofB * c[row]!;
    bd += ofB * d[row]!;
  }
  return [ac, ad, bc, bd];
}

/** Each row as a cluster of its own, which needs no rotation. */
function overRows(fit: LeastSquares): AddUp {
  const { arms, dimension } = fit;
  const stretches: Stretch[] = [];
  for (let from = 0, to = 1; to <= arms.length; to++) {
    if (to < arms.length && arms[to] === arms[from]) continue;
    stretches.push(stretchOf(fit, from, to));
    from = to;
  }
  const weights = new Float64Array(arms.length);

  return (coordinates, outer) => {
    const sums = { variance: 0, trace: 0, traceOfSquare: 0 };
    for (const stretch of stretches) {
      const { columns, vectors, residuals } = stretch;
      weights.fill(0, 0, residuals.length);
      vectors.forEach((vector, i) => addMultiple(weights, vector, coordinates[columns[i]!]!));
      addRows(stretch, weights, sums);
      for (let i = 0; i < columns.length; i += 2) {
        for (let j = 0; j <= i; j += 2) {
          fourProducts(vectors, i, j, weights).forEach((product, corner) => {
            const [line, column] = [i + (corner >> 1), j + (corner & 1)];
            if (line < columns.length && column <= line)
              outer[columns[line]! * dimension + columns[column]!]! += product;
          });
        }
      }
    }
    return sums;
  };
}

/** The variance of the estimate with these coordinates. Undefined if it rests on rows that leave no residual. */
export type RobustErrors = (coordinates: Float64Array) => Spread | undefined;

/**
 * CR2 errors for clusters, given as lists of rows, and HC2 errors without. The degrees of freedom are Bell and
 * McCaffrey's: Satterthwaite's approximation, were the errors independent and equally spread.
 *
 * With u a cluster's inflated weights and b their coordinates, the clusters' scores have the covariance matrix
 * W = diag(u·u) − (b·b′), and the degrees of freedom are trace(W)² / trace(W²). W has a row for each cluster, so it is
 * never formed: the squares of (b·b′) add up to those of `outer`, the sum of b times its own transpose.
 */
export function robustErrors(fit: LeastSquares, clusters?: readonly (readonly number[])[]): RobustErrors {
  const addUp = clusters ? overClusters(fit, clusters) : overRows(fit);
  const { dimension } = fit;
  const outer = new Float64Array(dimension ** 2);

  return (coordinates) => {
    const { variance, trace, traceOfSquare } = addUp(coordinates, outer.fill(0));
    let squares = 2 * dot(outer, outer);
    for (let i = 0; i < dimension; i++) squares -= outer[i * dimension + i]! ** 2;
    // The trace is the sum of the squared weights, less those of rows that leave no residual.
    if (trace < (1 - 1e-6) * dot(coordinates, coordinates)) return undefined;
    return { variance, df: trace ** 2 / (traceOfSquare + squares) };
  };
}
