# Random games of Connect Four for rlc, to measure beside content/connect-four.
# `wins` follows that pack step for step, and looks only at the new disc's lines.
# `wins_anywhere` looks at the whole board, as rlc's own example of this game does.
import bounded_arg
import rng
import serialization.print

cls Board:
    Int[42] discs

    fun beyond(Int column, Int row, Int across, Int up) -> Int:
        let disc = self.discs[row * 7 + column]
        let found = 0
        let x = column + across
        let y = row + up
        while x >= 0 and x < 7 and y >= 0 and y < 6 and self.discs[y * 7 + x] == disc:
            found = found + 1
            x = x + across
            y = y + up
        return found

    fun makes_four(Int column, Int row, Int across, Int up) -> Bool:
        return self.beyond(column, row, across, up) + self.beyond(column, row, -across, -up) >= 3

    fun wins(Int column, Int row) -> Bool:
        if self.beyond(column, row, 0, -1) >= 3 or self.makes_four(column, row, 1, 0):
            return true
        return self.makes_four(column, row, 1, 1) or self.makes_four(column, row, 1, -1)

    fun has_four(Int column, Int row, Int across, Int up, Int disc) -> Bool:
        if column + 3 * across > 6 or row + 3 * up > 5 or row + 3 * up < 0:
            return false
        let step = 1
        while step < 4 and self.discs[(row + step * up) * 7 + column + step * across] == disc:
            step = step + 1
        return step == 4

    fun wins_anywhere(Int column, Int row) -> Bool:
        let disc = self.discs[row * 7 + column]
        let x = 0
        while x < 7:
            let y = 0
            while y < 6:
                if self.discs[y * 7 + x] == disc:
                    if self.has_four(x, y, 1, 0, disc) or self.has_four(x, y, 0, 1, disc):
                        return true
                    if self.has_four(x, y, 1, 1, disc) or self.has_four(x, y, 1, -1, disc):
                        return true
                y = y + 1
            x = x + 1
        return false

act play() -> Game:
    frm board : Board
    frm made = 0
    while made < 42:
        act drop(BInt<0, 7> column) { board.discs[35 + column.value] == 0 }
        let row = 0
        while board.discs[row * 7 + column.value] != 0:
            row = row + 1
        board.discs[row * 7 + column.value] = 1 + made % 2
        made = made + 1
        if board.wins(column.value, row):
            return

# Prints the games and the moves that it played.
fun main() -> Int:
    let rng = make_rng(1)
    let games = 0
    let moves = 0
    while games < 100000:
        let game = play()
        while !game.is_done():
            let open : Int[7]
            let count = 0
            let column : BInt<0, 7>
            while column.value < 7:
                if can game.drop(column):
                    open[count] = column.value
                    count = count + 1
                column.value = column.value + 1
            column.value = open[((rng.next() & 65535) * count) >> 16]
            game.drop(column)
            moves = moves + 1
        games = games + 1
    print(games)
    print(moves)
    return 0
