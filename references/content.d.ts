export interface TextPart {
    type: "text";
    text: string;
}
export interface ImagePart {
    type: "image";
    /** Base64. */
    data: string;
    mimeType: string;
}
export declare class Content {
    readonly parts: readonly (TextPart | ImagePart)[];
    constructor(parts: Content["parts"]);
}
/** A result with images: `content([{ type: "image", data, mimeType }])`. */
export declare function content(parts: Content["parts"]): Content;
/** Separates text from images, which have a size limit of their own. */
export declare function splitContent({ parts }: Content): [string, ImagePart[]];
