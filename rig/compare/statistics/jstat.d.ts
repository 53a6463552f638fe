declare module "jstat" {
  const jStat: {
    beta: { inv(p: number, alpha: number, beta: number): number };
    factorialln(n: number): number;
    ibeta(x: number, a: number, b: number): number;
    normal: { cdf(x: number, mean: number, deviation: number): number };
    studentt: { inv(p: number, freedom: number): number };
  };
  export default jStat;
}
