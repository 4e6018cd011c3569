// What omino-judge says, in Korean: summaries, the purposes of inputs, captions and remarks.

/** In an English phrase, `{}` is any text. `{1}` and so on are the translations of those texts. */
const PHRASES: Record<string, string> = {
  // Problems
  "Cut a square of -1, 0 and 1 in nine until each piece is uniform": "종이의 개수",
  "Count the regions of 1, and give the largest size": "그림",
  "Count the connected groups of seven seats that have four or more S": "소문난 칠공주",
  "Write a square of 0 and 1 as a bracketed quadtree": "쿼드트리",
  "The most regions that stand above any level of water": "안전 영역",
  "Cut a square of 0 and 1 in four until each piece is uniform": "색종이 만들기",
  "Count the regions of 1, and list their sizes in order": "단지번호붙이기",
  "Count the regions of one colour, without and with R and G as one": "적록색약",
  "The largest sum that a tetromino covers": "테트로미노",
  "Turn each O that X surrounds into X": "X에 둘러싸인 O를 X로 바꾸기",
  "Count the islands": "섬의 개수",
  "The perimeter of the one island": "섬의 둘레",
  "The size of the largest island": "가장 큰 섬의 넓이",
  "Count the land cells that do not reach the border": "가장자리에 닿지 않는 땅의 칸 수",
  "Count the islands of 0 that do not reach the border": "가장자리에 닿지 않는 섬의 개수",

  // Places
  top: "위쪽",
  bottom: "아래쪽",
  "left side": "왼쪽",
  "right side": "오른쪽",
  "in the bottom right corner": "오른쪽 아래 구석",
  "in the top left corner": "왼쪽 위 구석",
  "in the top right corner": "오른쪽 위 구석",
  "in the bottom left corner": "왼쪽 아래 구석",
  "on the bottom edge": "아래쪽 가장자리",
  "on the right edge": "오른쪽 가장자리",
  "on the top edge": "위쪽 가장자리",
  "on the left edge": "왼쪽 가장자리",
  "in the middle": "가운데",

  // Inputs
  "sample {}": "예제 {1}",
  "random input {} of seed {}": "시드 {2}의 무작위 입력 {1}",
  "a leak through the {}": "{1}으로 새는 영역",
  "a winding leak through the {}": "{1}으로 구불구불 새는 영역",
  "regions that meet only at a corner, near the {}": "{1}에서 꼭짓점만 맞닿은 영역들",
  "a leak and an enclosed region, near the {}": "{1}의 새는 영역과 둘러싸인 영역",
  "a branching region that meets the {}": "{1}에 닿는, 갈라지는 영역",
  "a comb that opens towards the {}": "{1}으로 열린 빗 모양",
  "a region that lies along the {}": "{1} 가장자리를 따라 놓인 영역",
  "a single cell {}": "{1}의 한 칸",
  "a single odd cell {}": "{1}의 한 칸만 다른 종이",
  "a tetromino {}": "{1}의 테트로미노",
  "a square of four S {}": "{1}에 정사각형으로 모인 S 네 개",
  "the smallest grid, empty": "가장 작은 빈 격자",
  "the smallest grid with a region": "영역이 있는 가장 작은 격자",
  "the smallest grid and values": "가장 작은 격자와 가장 작은 값",
  "a single row": "한 행뿐인 격자",
  "a single column": "한 열뿐인 격자",
  "a single row that is one region": "한 행 전체가 한 영역인 격자",
  "a single column that is one region": "한 열 전체가 한 영역인 격자",
  "a grid with no inside": "안쪽 칸이 없는 격자",
  "regions at the left and the right of one row": "한 행의 양 끝에 있는 영역들",
  "regions at the top and the bottom of one column": "한 열의 양 끝에 있는 영역들",
  "regions at the end of one row and the start of the next": "한 행의 끝과 다음 행의 처음에 있는 영역들",
  "a region inside a ring": "고리 안에 있는 영역",
  "a solid square": "속이 찬 정사각형",
  "regions of equal size": "크기가 같은 영역들",
  "regions of 2, 10 and 9 cells": "2칸, 10칸, 9칸짜리 영역",
  "a grid that is one region": "전체가 한 영역인 격자",
  "an open lake with one leak": "한 곳만 트인 넓은 호수",
  "the widest grid": "가로로 가장 긴 격자",
  "the tallest grid": "세로로 가장 긴 격자",
  "the largest grid": "가장 큰 격자",
  "the largest grid, with the most regions": "영역이 가장 많은 최대 크기 격자",
  "the largest grid, with one long corridor": "긴 통로가 하나 있는 최대 크기 격자",
  "the largest grid, with one enclosed region": "둘러싸인 영역이 하나 있는 최대 크기 격자",
  "the largest grid, an open lake with one leak": "한 곳만 트인 넓은 호수가 있는 최대 크기 격자",
  "the largest grid, which is one region": "전체가 한 영역인 최대 크기 격자",
  "the largest grid, with every height": "모든 높이가 나오는 최대 크기 격자",
  "the smallest square": "가장 작은 종이",
  "a uniform square": "모든 칸이 같은 종이",
  "uniform rows": "행마다 값이 같은 종이",
  "uniform columns": "열마다 값이 같은 종이",
  "equal parts that are not uniform, and whose values cancel": "조각들이 서로 같지만 값이 섞여 있고 합이 상쇄되는 종이",
  "uniform parts that differ": "조각마다 값이 다른 종이",
  "the largest square": "가장 큰 종이",
  "the largest square, in which every cell is its own block": "한 칸씩 모두 잘리는 가장 큰 종이",
  "a staircase": "계단 모양",
  "an island that touches opposite edges": "마주 보는 두 가장자리에 닿는 섬",
  "an island with a bay that opens on the edge": "가장자리 쪽으로 열린 만이 있는 섬",
  "flat land at the least height": "가장 낮은 평지",
  "flat land at the greatest height": "가장 높은 평지",
  "a count that falls and then rises higher": "영역 수가 줄었다가 더 많아지는 지형",
  "a count that stays level and then rises": "영역 수가 그대로이다가 늘어나는 지형",
  "peaks in a row that begins low": "낮게 시작하는 행에 있는 봉우리",
  "hollows in rows that begin high": "높게 시작하는 행에 있는 웅덩이",
  "the greatest values": "가장 큰 값",
  "high cells that touch only at corners": "꼭짓점만 맞닿은 큰 값들",
  "high cells at opposite edges": "마주 보는 가장자리에 있는 큰 값들",
  "a cross of five high cells": "십자 모양으로 놓인 큰 값 다섯 개",
  "a best tetromino away from the highest cell": "가장 큰 값에서 떨어져 있는 최적의 테트로미노",
  "a set that branches like a cross": "십자 모양으로 갈라지는 조합",
  "a set that branches like an H": "H 모양으로 갈라지는 조합",
  "a set that branches like a T": "T 모양으로 갈라지는 조합",
  "a set that bends like an L": "L 모양으로 꺾이는 조합",
  "only three S": "S가 세 개뿐인 격자",
  "S that touch only at corners": "꼭짓점만 맞닿은 S",
  "S at the end of one row and the start of the next": "한 행의 끝과 다음 행의 처음에 있는 S",
  "S at the top and the bottom": "맨 위와 맨 아래에 있는 S",
  "no S": "S가 없는 격자",
  "only {}": "{1}만 있는 격자",
  "R before G": "G 왼쪽의 R",
  "G before R": "R 왼쪽의 G",
  "R above G": "G 위의 R",
  "G above R": "R 위의 G",
  "G that joins two regions of R": "R 구역 둘을 잇는 G",
  "R that joins two regions of G": "G 구역 둘을 잇는 R",
  "R and G that meet only at a corner": "꼭짓점만 맞닿은 R과 G",
  "B that parts R from G": "R과 G를 가르는 B",

  // Captions
  "The input": "입력",
  "{} with all three colours": "세 색을 모두 구분하면 {1}",
  "{} with R and G as one": "R과 G를 같은 색으로 보면 {1}",
  "{} of 0 away from the border": "가장자리에 닿지 않는 0의 {1}",
  "There is no island": "섬이 없습니다",
  "There is 1 island": "섬이 1개 있습니다",
  "There are {} islands": "섬이 {1}개 있습니다",
  "There is no region": "영역이 없습니다",
  "There is 1 region": "영역이 1개 있습니다",
  "There are {} regions": "영역이 {1}개 있습니다",
  "There is no region, so the largest size is 0": "영역이 없어서 가장 큰 넓이는 0입니다",
  "{}, and the largest has 1 cell": "{1}. 가장 큰 영역은 1칸입니다",
  "{}, and the largest has {} cells": "{1}. 가장 큰 영역은 {2}칸입니다",
  "A largest island has 1 cell": "가장 큰 섬은 1칸입니다",
  "A largest island has {} cells": "가장 큰 섬은 {1}칸입니다",
  "The shore is {} sides long, with those on the grid's edge": "격자 가장자리에 닿은 변까지 세면 둘레는 {1}입니다",
  "No land is cut off from the border": "가장자리와 끊어진 땅이 없습니다",
  "Water cuts off 1 land cell from the border": "땅 1칸이 물 때문에 가장자리와 끊어져 있습니다",
  "Water cuts off {} land cells from the border": "땅 {1}칸이 물 때문에 가장자리와 끊어져 있습니다",
  "With heights up to {} under water, {} regions are left": "높이 {1} 이하가 잠기면 영역이 {2}개 남습니다",
  "With no rain the whole grid is 1 region, and no level gives more":
    "비가 오지 않으면 전체가 영역 1개이고, 어느 높이에서도 더 많아지지 않습니다",
  "The square is uniform, so it is not cut": "모든 칸이 같아서 자르지 않습니다",
  "The square is cut into {} uniform blocks": "한 가지 값으로 된 조각 {1}개로 잘립니다",
  "A best tetromino covers {}": "최적의 테트로미노가 덮는 값은 {1}입니다",
  "The O at {} stays, because this path leads from it to the edge":
    "{1}의 O는 이 길로 가장자리까지 이어져서 그대로 남습니다",
  "The O at {} stays, because it is on the edge": "{1}의 O는 가장자리에 있어서 그대로 남습니다",
  "Each marked O has no path to the edge, side to side, so it becomes X":
    "표시한 O는 상하좌우로 가장자리까지 갈 수 없어서 X가 됩니다",
  "No O is enclosed, so nothing changes": "둘러싸인 O가 없어서 아무것도 바뀌지 않습니다",
  "No seven seats that join side to side hold four S":
    "상하좌우로 이어진 일곱 자리에 S가 네 개 들어가는 경우가 없습니다",
  "{}; it branches, so no single path walks it": "{1}. 갈라지는 모양이라 경로 하나로는 만들 수 없습니다",
  "The only set": "조합은 이것 하나뿐입니다",
  "One of the {} sets": "조합 {1}개 중 하나입니다",
  "A total does not tell which of the {} sets the program counted. Here is one, as an example":
    "개수만으로는 조합 {1}개 중 무엇을 셌는지 알 수 없습니다. 그중 하나를 예로 보입니다",

  // Remarks
  "Very many paths lead to each cell here. A search that marks a cell only when it leaves the queue, and does not skip repeats, follows them all.":
    "여기서는 한 칸에 이르는 경로가 아주 많습니다. 큐에서 꺼낼 때에만 방문 표시를 하고 중복을 건너뛰지 않으면 그 경로를 모두 따라갑니다.",
  "The board is as it was. LeetCode looks only at that, and ignores what is returned.":
    "board가 그대로입니다. LeetCode는 반환값은 무시하고 board만 봅니다.",
  "At BOJ too, Python allows 1,000 nested calls unless sys.setrecursionlimit asks for more.":
    "백준에서도 sys.setrecursionlimit으로 늘리지 않으면 파이썬의 재귀 깊이는 1,000까지입니다.",
  "Only spaces or line breaks differ. A judge ignores them only at the end of a line.":
    "공백이나 줄 바꿈만 다릅니다. 채점 서버는 줄 끝의 공백만 무시합니다.",
  "The output ends with the right answer. Print prompts and debugging to standard error.":
    "출력의 끝부분은 정답입니다. 안내 문구와 디버깅 출력은 표준 에러로 보내세요.",
  "On line {}: expected {}, got {}.": "{1}번째 줄: 정답은 {2}, 내 출력은 {3}.",
  "From character {}: expected {}, got {}.": "{1}번째 글자부터: 정답은 {2}, 내 출력은 {3}.",
  "the end": "여기서 끝",
  "{} calls `{}`, and this file has no such function": "{1}에서는 `{2}` 함수를 호출하는데, 코드에 그 함수가 없습니다",
};

const PATTERNS = Object.entries(PHRASES)
  .filter(([english]) => english.includes("{}"))
  .map(([english, korean]) => {
    const parts = english.split("{}").map((part) => part.replace(/[.*+?^$()|[\]\\]/g, "\\$&"));
    return { pattern: new RegExp(`^${parts.join("(.+?)")}$`, "s"), korean };
  });

/** What has no translation, such as a number, stays as it is. */
export function inKorean(text: string): string {
  if (Object.hasOwn(PHRASES, text)) return PHRASES[text] ?? text;
  for (const { pattern, korean } of PATTERNS) {
    const found = pattern.exec(text);
    if (found) return korean.replace(/\{(\d)\}/g, (_, index: string) => inKorean(found[Number(index)] ?? ""));
  }
  return text;
}
