import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { dot, type Vector } from './vectors.ts';

const LEADING = 3;
/** What a row of the context weighs against the one after it. */
const FADE = 0.75;

/** Rounded, so that equal shapes compare equal whatever the floating-point error. */
const toUnit = (value: number): number => Math.round(Math.max(0, Math.min(1, value)) * 1e4) / 1e4;

function symmetric(size: number, entry: (row: number, column: number) => number): Matrix {
  const matrix = new Matrix(size, size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      const value = entry(row, column);
      matrix.set(row, column, value).set(column, row, value);
    }
  }
  return matrix;
}

/** Its eigenvalues ascend. */
const decompose = (matrix: Matrix): EigenvalueDecomposition =>
  new EigenvalueDecomposition(matrix, { assumeSymmetric: true });

/**
 * One minus the root mean square cosine between the task and the context's leading eigenvectors, each weighted by its
 * eigenvalue. The rows' Gram matrix has the eigenvalues of their covariance, and is only as large as the window.
 */
export function turnFrom(task: Vector, context: Vector[]): number {
  const scale = (row: number): number => Math.sqrt(FADE ** (context.length - 1 - row));
  const gram = symmetric(context.length, (a, b) => scale(a) * scale(b) * dot(context[a] ?? task, context[b] ?? task));
  const { realEigenvalues, eigenvectorMatrix } = decompose(gram);
  const overlaps = Matrix.rowVector(context.map((vector, row) => scale(row) * dot(vector, task)));
  const along = overlaps.mmul(eigenvectorMatrix).getRow(0).slice(-LEADING);
  const energy = realEigenvalues.slice(-LEADING).reduce((sum, value) => sum + value, 0);
  return toUnit(1 - Math.hypot(...along) / Math.sqrt(energy));
}

/** The second smallest eigenvalue of the normalised Laplacian. Every node must have an edge. */
export function spectralGap(size: number, weight: (later: number, earlier: number) => number): number {
  if (size < 2) return 1;
  const edges = symmetric(size, (later, earlier) => (later === earlier ? 0 : weight(later, earlier)));
  const degrees = edges.sum('row');
  const laplacian = symmetric(size, (a, b) =>
    a === b ? 1 : -edges.get(a, b) / Math.sqrt((degrees[a] ?? 1) * (degrees[b] ?? 1)),
  );
  return toUnit(decompose(laplacian).realEigenvalues[1] ?? 1);
}
